package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The JVM's archive of parsed classes, which all workers with the same first jars map. With it a
 * worker starts in half the time, and needs less memory of its own. The first worker to run lists
 * the classes that it loads, and the archive is built from that list. A JVM that it does not fit
 * starts without it.
 */
final class ClassArchive {
  /** The rename keeps workers from seeing a part. */
  private static final String BUILD = "\"$@\" && mv classes.new classes.jsa";

  private final Path java;
  private final String classPath;
  private final Path folder;
  private final Path loadedClasses;

  /** {@code own} is a folder of the worker's. */
  ClassArchive(Path java, List<String> sharedJars, Path own, FileCache cache) throws IOException {
    this.java = java;
    classPath = String.join(File.pathSeparator, sharedJars);
    folder = cache.folderOf(new FileCache.Key().add(java.toString()).add(classPath));
    loadedClasses = own.resolve("loaded-classes");
  }

  List<String> flags() {
    Path archive = folder.resolve("classes.jsa");
    return Files.exists(archive)
        ? List.of(
            "-XX:SharedArchiveFile=" + archive,
            "-Xlog:cds*=off",
            // At a random address, each JVM would have to change every page of it.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:ArchiveRelocationMode=0")
        : List.of("-XX:DumpLoadedClassList=" + loadedClasses);
  }

  /** Starts to build it, unless some worker has. Call once this worker has done some work. */
  void buildInBackground() throws IOException {
    Path list = folder.resolve("classes");
    if (!Files.exists(loadedClasses) || !list.toFile().createNewFile()) {
      return;
    }
    String loaded = Files.readString(loadedClasses, ISO_8859_1);
    // The last line may be half written, and those with a source are of a user's class loader.
    List<String> lines =
        loaded
            .substring(0, loaded.lastIndexOf('\n') + 1)
            .lines()
            .filter(line -> !line.contains(" source: "))
            .toList();
    Files.write(list, lines, ISO_8859_1);
    List<String> command =
        List.of(
            "bash",
            "-c",
            BUILD,
            "gale",
            java.toString(),
            "-Xshare:dump",
            "-XX:-UsePerfData",
            "-XX:SharedClassListFile=classes",
            "-XX:SharedArchiveFile=classes.new",
            "-cp",
            classPath);
    var unused = new ProcessGroup(command, folder, Map.of(), folder.resolve("build.log"));
  }
}
