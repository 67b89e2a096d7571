package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One of Linux's files in which each line has a name and then a number. */
record KernelFigures(Path file, String text) {
  static KernelFigures read(Path file) throws IOException {
    return new KernelFigures(file, "\n" + Files.readString(file, ISO_8859_1));
  }

  /** The first number in the line that starts with {@code name}. */
  long get(String name) throws IOException {
    int start = text.indexOf("\n" + name);
    if (start < 0) {
      throw new IOException(file + " has no " + name);
    }
    start += 1 + name.length();
    while (start < text.length() && ": \t".indexOf(text.charAt(start)) >= 0) {
      start++;
    }
    int end = start;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    return start == end ? Long.MAX_VALUE : Long.parseLong(text, start, end, 10); // "unlimited"
  }
}
