package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.bridge.Deadline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The JVM's archive of parsed classes, which all workers with the same first jars map. With it a
 * worker starts in half the time, and needs less memory of its own. The first worker to run lists
 * the classes that it loads, and the archive is built from that list. A JVM that it does not fit
 * starts without it.
 */
final class ClassArchive {
  /** The rename keeps workers from seeing a part. After a failure, the next worker tries. */
  private static final String BUILD =
      "\"$@\" && mv classes.new classes.jsa || rm -f classes.new classes";

  static final int WORKERS_AHEAD = 6;

  /** From the start of the first worker. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(15);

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

  /**
   * After a TaskManager's restart all its workers start at once. The first few then go ahead to
   * list the classes, and the rest wait a while for the archive, which saves more than it takes.
   */
  List<String> flags(Runnable whileWaiting) throws IOException {
    Path archive = folder.resolve("classes.jsa");
    if (!Files.exists(archive) && !goesAhead()) {
      Instant limit = Files.getLastModifiedTime(permit(1)).toInstant().plus(MAX_WAIT);
      Deadline deadline = Deadline.at(limit, "a class archive");
      for (; !Files.exists(archive) && !deadline.hasPassed(); deadline.pause()) {
        whileWaiting.run();
      }
    }
    return Files.exists(archive)
        ? List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off")
        : List.of("-XX:DumpLoadedClassList=" + loadedClasses);
  }

  private boolean goesAhead() throws IOException {
    for (int i = 1; i <= WORKERS_AHEAD; i++) {
      if (permit(i).toFile().createNewFile()) {
        return true;
      }
    }
    return false;
  }

  private Path permit(int number) {
    return folder.resolve("ahead-" + number);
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
