package dev.gale.runtime.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Unpacks a blob. As on Storm, the end of its key tells the format. */
final class Archives {
  private Archives() {}

  /** Returns the folder, or the file itself if the key is not that of an archive. */
  static Path unpack(String key, Path file, Path folder) throws IOException {
    if (key.matches("(?is).*[._](zip|jar)")) {
      unzip(key, file, Files.createDirectory(folder).toAbsolutePath().normalize());
    } else if (key.matches("(?is).*[._](tar|tgz|tar[._]gz)")) {
      untar(key, file, Files.createDirectory(folder));
    } else {
      return file;
    }
    Files.delete(file);
    return folder;
  }

  private static void unzip(String key, Path file, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        Path target = folder.resolve(entry.getName()).normalize();
        if (!target.startsWith(folder)) {
          throw new IOException("The blob '" + key + "' has an entry outside its folder: " + entry);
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

  /**
   * The system's tar keeps the links and modes that a packed interpreter needs, and writes nothing
   * outside the folder. A library for it would land on every topology's class path.
   */
  private static void untar(String key, Path file, Path folder) throws IOException {
    Process tar =
        new ProcessBuilder("tar", "-xof", file.toAbsolutePath().toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    try (InputStream output = tar.getInputStream()) {
      String complaints = new String(output.readAllBytes(), UTF_8).strip();
      if (tar.waitFor() != 0) {
        throw new IOException("Cannot unpack the blob '" + key + "': " + complaints);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while unpacking the blob '" + key + "'");
    } finally {
      tar.destroy();
    }
  }
}
