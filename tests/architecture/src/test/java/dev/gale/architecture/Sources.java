package dev.gale.architecture;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkout's text files, without what a build has made. */
final class Sources {
  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

  private Sources() {}

  /** The files in or under {@code path} whose whole name matches. */
  static Stream<Path> named(String regex, Path path) {
    String name = path.getFileName().toString();
    if (!Files.isDirectory(path)) {
      return name.matches(regex) ? Stream.of(path) : Stream.empty();
    }
    if (!path.equals(CHECKOUT) && (name.startsWith(".") || name.equals("target"))) {
      return Stream.empty();
    }
    try (Stream<Path> children = Files.list(path)) {
      return children.toList().stream().flatMap(child -> named(regex, child));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String textOf(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(file.toString(), e);
    }
  }

  /** The first group of each match. */
  static Stream<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
  }
}
