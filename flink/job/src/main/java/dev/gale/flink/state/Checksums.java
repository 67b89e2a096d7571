package dev.gale.flink.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.Storage;
import dev.gale.flink.storage.FlinkStorage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The checksums of a savepoint's files, as {@code sha256sum} writes them. Flink's portable format
 * has none, so a changed byte would be restored as another value.
 */
record Checksums(String folder) {
  private static final String FILE = "SHA256SUMS";
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final Pattern LINE = Pattern.compile("([0-9a-f]{64})  (\\w[\\w.-]*)");

  void write() throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String name : files().list("")) {
      lines.append(checksumOf(name)).append("  ").append(name).append('\n');
    }
    if (lines.isEmpty()) {
      throw new FileNotFoundException("only the cluster can see it");
    }
    files().write(FILE, new ByteArrayInputStream(lines.toString().getBytes(UTF_8)));
  }

  /** Passes if there are none, as for a checkpoint or a savepoint that Flink's own tools took. */
  void verify() throws IOException {
    String lines;
    try (InputStream content = files().read(FILE)) {
      lines = new String(content.readNBytes(MAX_FILE_BYTES), UTF_8);
    } catch (FileNotFoundException absent) {
      return;
    }
    for (String line : lines.strip().split("\\R", -1)) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw new DamageException("its file " + FILE + " is damaged");
      }
      String name = parts.group(2);
      try {
        if (!checksumOf(name).equals(parts.group(1))) {
          throw new DamageException("its file " + name + " does not match its checksum in " + FILE);
        }
      } catch (FileNotFoundException absent) {
        throw DamageException.missing(name);
      }
    }
  }

  private String checksumOf(String name) throws IOException {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
    try (InputStream content = new DigestInputStream(files().read(name), digest)) {
      content.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private Storage files() {
    return new FlinkStorage(folder);
  }
}
