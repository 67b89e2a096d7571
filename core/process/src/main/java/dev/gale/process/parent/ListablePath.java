package dev.gale.process.parent;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * Gives a folder a path that can stand in a class path or a library path. Those take a colon for a
 * separator, and Flink names a TaskManager's folder after its {@code host:port}.
 */
public final class ListablePath {
  private static final String PREFIX = "gale-link-";

  private ListablePath() {}

  /** The folder's own path, or else a link to it beside the first name that has a colon. */
  public static Path of(Path folder) throws IOException {
    Path target = folder.toAbsolutePath();
    Path above = target;
    while (above.toString().contains(File.pathSeparator)) {
      above = above.resolveSibling("");
    }
    if (above.equals(target)) {
      return target;
    }
    Path link = above.resolve(PREFIX + above.relativize(target).toString().replaceAll("\\W", "_"));
    try {
      Files.createSymbolicLink(link, target);
      deleteDeadLinksIn(above);
    } catch (FileAlreadyExistsException madeEarlier) {
      // It may lie in /tmp, and workers load code through it.
      if (!Files.getOwner(link, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(target))
          || !Files.isSameFile(link, target)) {
        throw new IOException(link + " is not this TaskManager's link to " + target, madeEarlier);
      }
    }
    return link;
  }

  /** Those of TaskManagers that have ended. */
  private static void deleteDeadLinksIn(Path folder) throws IOException {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(folder, PREFIX + "*")) {
      for (Path link : links) {
        if (Files.notExists(link)) {
          link.toFile().delete(); // Another user's stays.
        }
      }
    }
  }
}
