package dev.gale.runtime.blob;

import dev.gale.guard.ZipCheck;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Unpacks a blob. As on Storm, the end of its key tells the format. */
final class Archives {
  private Archives() {}

  /** Returns the folder, or the file itself if the key is not that of an archive. */
  static Path unpack(String key, Path file, Path folder) throws IOException {
    if (key.matches("(?is).*[._](zip|jar)")) {
      unzip(key, file, Files.createDirectory(folder).toAbsolutePath().normalize());
    } else if (key.matches("(?is).*[._](tar|tgz|tar[._]gz)")) {
      new Tar(key, file).unpackInto(Files.createDirectory(folder));
    } else {
      return file;
    }
    Files.delete(file);
    return folder;
  }

  private static void unzip(String key, Path file, Path folder) throws IOException {
    try {
      ZipCheck.whole(file);
    } catch (IOException e) {
      throw failure(key, e.getMessage());
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        Path target = folder.resolve(entry.getName()).normalize();
        if (!target.startsWith(folder)) {
          throw failure(key, entry + " points outside its folder");
        }
        Files.createDirectories(entry.isDirectory() ? target : target.getParent());
        if (!entry.isDirectory()) {
          try (InputStream content = zip.getInputStream(entry)) {
            Files.copy(content, target, StandardCopyOption.REPLACE_EXISTING);
          }
        }
      }
    }
  }

  static IOException failure(String key, @Nullable String why) {
    return new IOException(
        "Cannot unpack the blob '%s': %s. Pack it again, and use 'gale blobstore update'."
            .formatted(key, why));
  }
}
