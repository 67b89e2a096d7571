package dev.gale.conformance.kit;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A probe's entries, each after its length. One appending write adds an entry, so writers need no
 * lock. It uses plain streams, which unlike channels still work on an interrupted thread.
 */
record ProbeFile(String path) {

  /** Returns the path of a new, empty file. */
  static String create() {
    Path file = createIn(Path.of("target", "probes").toAbsolutePath());
    file.toFile().deleteOnExit();
    return file.toString();
  }

  static Path createIn(Path folder) {
    try {
      return Files.createTempFile(Files.createDirectories(folder), "", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void append(byte[] entry) {
    try (OutputStream out = new FileOutputStream(path, true)) {
      out.write(
          ByteBuffer.allocate(Integer.BYTES + entry.length)
              .putInt(entry.length)
              .put(entry)
              .array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<byte[]> entries() {
    ByteBuffer content;
    try (InputStream in = new FileInputStream(path)) {
      content = ByteBuffer.wrap(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<byte[]> entries = new ArrayList<>();
    while (content.remaining() >= Integer.BYTES) {
      byte[] entry = new byte[content.getInt()];
      if (entry.length > content.remaining()) {
        break; // It is being written.
      }
      content.get(entry);
      entries.add(entry);
    }
    return entries;
  }
}
