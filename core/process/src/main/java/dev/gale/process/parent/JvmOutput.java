package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.SecretText;
import dev.gale.guard.SecretValues;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file for what a worker's JVM prints past Java's streams. The JVM only appends to it, so it is
 * emptied and masked where it is. For one thread.
 */
final class JvmOutput {
  private static final long MAX_BYTES = 10 << 20;
  private static final int END_BYTES = 4096;
  private static final int CHUNK_BYTES = 1 << 16;

  private final Path file;

  /** With a character for each byte, so that masking moves nothing. */
  private final SecretValues secrets;

  /** Where this JVM's output starts. */
  private long start;

  /** It starts at 0, since a TaskManager may have died before it masked its worker's last words. */
  private long masked;

  JvmOutput(Path file, SecretValues secrets) {
    this.file = file;
    this.secrets =
        SecretValues.NONE.and(
            secrets.all().stream().map(s -> new String(s.getBytes(UTF_8), ISO_8859_1)).toList());
    start = file.toFile().length();
  }

  Path file() {
    return file;
  }

  void tidy() throws IOException {
    if (file.toFile().length() > MAX_BYTES) {
      Files.writeString(file, "(Gale emptied this file, which had grown too large.)\n");
      start = 0;
      masked = 0;
    }
    mask();
  }

  /** The file outlives the config that tells what is secret in it. */
  private void mask() throws IOException {
    long length = file.toFile().length();
    if (secrets.all().isEmpty() || length <= masked) {
      return;
    }
    int overlap = secrets.all().get(0).length();
    try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "rw")) {
      while (masked < length) {
        long from = Math.max(0, masked - overlap);
        masked = Math.min(length, masked + CHUNK_BYTES);
        byte[] chunk = new byte[(int) (masked - from)];
        content.seek(from);
        content.readFully(chunk);
        String text = new String(chunk, ISO_8859_1);
        String hidden = secrets.overwriteIn(text);
        if (!hidden.equals(text)) {
          content.seek(from);
          content.write(hidden.getBytes(ISO_8859_1));
        }
      }
    }
  }

  /** The end of what this JVM has printed, without secrets. */
  String end() {
    try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
      mask();
      content.seek(Math.max(start, content.length() - END_BYTES));
      byte[] end = new byte[END_BYTES];
      String text = new String(end, 0, Math.max(0, content.read(end)), UTF_8).strip();
      // An error travels further than the file, and need not tell how long a secret is.
      return SecretText.masked(text.replaceAll("\\*{4,}", SecretText.MASK));
    } catch (IOException e) {
      return "(Its output cannot be read: " + e.getMessage() + ")";
    }
  }
}
