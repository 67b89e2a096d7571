package dev.gale.process.parent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** A worker's working directory. The runtime adds {@code resources}, {@code pids} and blobs. */
public final class WorkerDirectory {
  static final String TEMPORARY = "tmp";

  private static final Set<String> FILLED_BY_RUNTIME = Set.of("resources", "pids");

  private WorkerDirectory() {}

  /** Gale's own files, under a name that is unlikely to be a blob's. */
  public static Path ownFolderIn(Path directory) throws IOException {
    return Files.createDirectories(directory.resolve(".gale"));
  }

  static void prepare(Path directory, Path artifacts) throws IOException {
    Files.createDirectories(directory.resolve(TEMPORARY));
    Files.createSymbolicLink(directory.resolve("artifacts"), artifacts);
  }

  /** The files that were shipped to a container, which user code expects to find by their names. */
  static void linkFilesOf(Path container, Path directory) throws IOException {
    try (Stream<Path> files = Files.list(container)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (!FILLED_BY_RUNTIME.contains(name)
            && !Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          Files.createSymbolicLink(directory.resolve(name), file);
        }
      }
    }
  }
}
