package dev.gale.process.parent;

import dev.gale.bridge.ClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * A worker's system class path. It finds each class where the loader of the topology's {@code main}
 * found it.
 *
 * @param shared the first part, which many topologies have in common
 * @param own the topology's jars, and then {@code topology.classpath}
 */
record WorkerClassPath(List<String> shared, List<String> own) {
  /** Writes what it needs into the worker's {@code folder}, or into the cache. */
  static WorkerClassPath of(
      ClassPath jars, List<String> beginning, List<String> end, Path folder, FileCache cache)
      throws IOException {
    Map<String, byte[]> ahead = new LinkedHashMap<>();
    List<String> own = new ArrayList<>();
    for (String user : jars.user()) {
      boolean hasDefaults;
      try (ZipFile jar = new ZipFile(user)) {
        gatherClassesAhead(jar, ahead);
        hasDefaults = jar.getEntry(ClassPath.STORM_DEFAULTS) != null;
      }
      own.add(hasDefaults ? withoutDefaults(Path.of(user), folder).toString() : user);
    }
    own.addAll(end);
    List<String> shared = new ArrayList<>(beginning);
    if (!ahead.isEmpty()) {
      shared.add(jarOf(ahead, cache).toString());
    }
    shared.addAll(jars.platformInUse());
    return new WorkerClassPath(shared, own);
  }

  private static void gatherClassesAhead(ZipFile jar, Map<String, byte[]> ahead)
      throws IOException {
    for (ZipEntry entry : jar.stream().filter(entry -> !entry.isDirectory()).toList()) {
      Optional<String> name = ClassPath.nameAheadOfPlatform(entry.getName());
      if (name.isPresent()) {
        try (InputStream content = jar.getInputStream(entry)) {
          ahead.putIfAbsent(name.get(), content.readAllBytes());
        }
      }
    }
  }

  private static Path jarOf(Map<String, byte[]> entries, FileCache cache) throws IOException {
    FileCache.Key key = new FileCache.Key();
    entries.forEach((name, content) -> key.add(name).add(content));
    return cache.get(
        key,
        "ahead.jar",
        file -> {
          try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
              jar.putNextEntry(new ZipEntry(entry.getKey()));
              jar.write(entry.getValue());
            }
          }
        });
  }

  /** For a jar that has bundled Storm. */
  private static Path withoutDefaults(Path jar, Path folder) throws IOException {
    Path copy =
        Files.copy(jar, Files.createTempDirectory(folder, "jar-").resolve(jar.getFileName()));
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      Files.delete(zip.getPath(ClassPath.STORM_DEFAULTS));
    }
    return copy;
  }

  List<String> all() {
    List<String> all = new ArrayList<>(shared);
    all.addAll(own);
    return all;
  }
}
