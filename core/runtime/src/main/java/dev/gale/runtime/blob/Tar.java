package dev.gale.runtime.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.ArchiveLimits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A blob in tar's format. The system's tar keeps the links and modes that a packed interpreter
 * needs, and writes nothing outside the folder, not even through a link. A library for it would
 * land on every topology's class path.
 */
record Tar(String key, Path file) {
  private static final int COMPLAINTS_SHOWN = 3;

  void unpackInto(Path folder) throws IOException {
    checkSize();
    Process tar = command("-xvof").directory(folder.toFile()).redirectErrorStream(true).start();
    try (BufferedReader output = tar.inputReader(UTF_8)) {
      List<String> complaints = new ArrayList<>();
      int entries = 0;
      for (String line; (line = output.readLine()) != null; ) {
        if (++entries > ArchiveLimits.ENTRIES) {
          throw Archives.failure(key, ArchiveLimits.tooManyEntries());
        }
        if (line.matches("(tar|gzip): .*") && complaints.size() < COMPLAINTS_SHOWN) {
          complaints.add(line);
        }
      }
      if (tar.waitFor() != 0) {
        throw Archives.failure(key, String.join("; ", complaints));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while unpacking the blob '" + key + "'");
    } finally {
      tar.destroy();
    }
  }

  /** A tar has no index, so this unpacks it into nothing. */
  private void checkSize() throws IOException {
    long packed = Files.size(file);
    Process tar = command("-xOf").redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (InputStream contents = tar.getInputStream()) {
      byte[] buffer = new byte[64 * 1024];
      long room = ArchiveLimits.unpackedBytes(packed);
      for (int count; (count = contents.read(buffer)) >= 0; ) {
        room -= count;
        if (room < 0) {
          throw Archives.failure(key, ArchiveLimits.unpacksTooLarge(packed));
        }
      }
    } finally {
      tar.destroy();
    }
  }

  private ProcessBuilder command(String flags) {
    return new ProcessBuilder("tar", flags, file.toAbsolutePath().toString());
  }
}
