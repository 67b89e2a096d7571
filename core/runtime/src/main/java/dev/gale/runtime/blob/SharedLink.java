package dev.gale.runtime.blob;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.gale.store.FileNames;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A name in the working directory, which all workers of a JVM share. Each that needs the name files
 * a link to its own copy beside it, so that the name outlives all but the last of them.
 */
final class SharedLink {
  /** Workers have class loaders of their own, but a string constant is one object in a JVM. */
  private static final Object JVM_WIDE_LOCK = "dev.gale.runtime.blob.SharedLink";

  /** Tells this JVM's holders from those of one that was killed. */
  private static final String THIS_PROCESS =
      ProcessHandle.current().pid()
          + "-"
          + ManagementFactory.getRuntimeMXBean().getStartTime()
          + ".";

  private final Path link;
  private final Path holders;
  private final Path own;

  SharedLink(Path workingDirectory, String name) {
    link = workingDirectory.resolve(name);
    holders = workingDirectory.resolve(".gale-link-" + FileNames.of(name));
    own = holders.resolve(THIS_PROCESS + UUID.randomUUID());
  }

  /** Readers find the old target or the new, never none. */
  void pointAt(Path target) throws IOException {
    synchronized (JVM_WIDE_LOCK) {
      if (Files.exists(link, NOFOLLOW_LINKS)
          && !(Files.isSymbolicLink(link) && Files.isDirectory(holders))) {
        throw new IOException(
            link
                + " exists and is not a blob. Choose another localname in topology.blobstore.map.");
      }
      Files.createDirectories(holders);
      replace(own, target);
      replace(link, target);
    }
  }

  void release() throws IOException {
    synchronized (JVM_WIDE_LOCK) {
      if (!Files.deleteIfExists(own)) {
        return;
      }
      List<Path> others;
      try (Stream<Path> files = Files.list(holders)) {
        others = files.toList();
      }
      for (Path other : others) {
        if (other.getFileName().toString().startsWith(THIS_PROCESS)) {
          replace(link, Files.readSymbolicLink(other));
          return;
        }
        Files.delete(other);
      }
      Files.deleteIfExists(link);
      Files.delete(holders);
    }
  }

  private void replace(Path name, Path target) throws IOException {
    Path next = holders.resolve("next");
    Files.deleteIfExists(next);
    Files.move(Files.createSymbolicLink(next, target.toAbsolutePath()), name, ATOMIC_MOVE);
  }
}
