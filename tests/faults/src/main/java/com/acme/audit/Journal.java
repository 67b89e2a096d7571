package com.acme.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One task's end of a file that all tasks append to. An entry is one unbuffered write, made before
 * the action that it records. So it outlives its process, and causes stand before their effects.
 */
final class Journal {
  /** Tells this instance of a task from all others. */
  final String life = Long.toHexString(ThreadLocalRandom.current().nextLong());

  private final String writer = ProcessHandle.current().pid() + " " + life;
  private final FileOutputStream file;

  Journal(File path) {
    try {
      file = new FileOutputStream(path, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String kind, Object... fields) {
    // A kill can cut a write short. Then the entry lacks its end, and the next has its own line.
    StringJoiner line = new StringJoiner(" ", "\n", ";\n");
    line.add(Long.toString(System.currentTimeMillis())).add(writer).add(kind);
    for (Object field : fields) {
      line.add(field.toString());
    }
    try {
      file.write(line.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
