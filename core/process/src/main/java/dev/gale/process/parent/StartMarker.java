package dev.gale.process.parent;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Tells a TaskManager's other workers that this one has yet to take its memory. After a reboot they
 * all start at once, and would all count on the same free memory. Each job has its own copy of this
 * class, so the marker is a file.
 */
record StartMarker(Path file) implements Closeable {
  /** An older one is of a start that hangs, or of a TaskManager that died. */
  private static final Duration LIFE = Duration.ofMinutes(1);

  static StartMarker in(Path cache) throws IOException {
    Path folder = Files.createDirectories(cache.resolve("starting"));
    return new StartMarker(Files.createTempFile(folder, "worker-", ""));
  }

  int countOthers(Instant now) throws IOException {
    long oldest = now.minus(LIFE).toEpochMilli();
    try (Stream<Path> markers = Files.list(file.resolveSibling(""))) {
      Stream<File> others = markers.filter(other -> !other.equals(file)).map(Path::toFile);
      return (int) others.filter(other -> other.lastModified() > oldest).count();
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file);
  }
}
