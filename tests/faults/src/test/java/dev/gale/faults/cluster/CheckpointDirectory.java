package dev.gale.faults.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A symbolic link, which one atomic step can point at a place that cannot be written. Permissions
 * would not stop root from writing.
 *
 * @param disk where it leads while all is well
 */
public record CheckpointDirectory(Path path, Path disk) {
  static CheckpointDirectory in(Path folder) throws IOException {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    return new CheckpointDirectory(
        Files.createSymbolicLink(folder.resolve("checkpoints"), disk), disk);
  }

  /** Nothing can be written or read there until the result is closed. */
  public AutoCloseable takeAway() throws IOException {
    leadTo(Files.writeString(path.resolveSibling("not-a-directory"), ""));
    return () -> leadTo(disk);
  }

  private void leadTo(Path target) throws IOException {
    Path link = Files.createSymbolicLink(path.resolveSibling("next-link"), target);
    Files.move(link, path, StandardCopyOption.ATOMIC_MOVE);
  }
}
