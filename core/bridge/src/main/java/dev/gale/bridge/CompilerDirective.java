package dev.gale.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Tells the compiler of a JVM that runs topologies which methods to compile by themselves. */
public final class CompilerDirective {
  /** A resource beside this class, which bin/gale gives Java as an argument file. */
  public static final String FILE = "compiler.args";

  private CompilerDirective() {}

  public static List<String> flags() {
    try (InputStream file = CompilerDirective.class.getResourceAsStream(FILE)) {
      String text = new String(Objects.requireNonNull(file, FILE).readAllBytes(), UTF_8);
      return text.lines().filter(line -> line.startsWith("-")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
