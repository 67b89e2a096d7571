package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words the failure of a file that the user named. */
final class FileErrors {
  private FileErrors() {}

  static RefusedException cannot(String verb, Path file, Exception error) {
    return new RefusedException("Cannot %s %s: %s.".formatted(verb, file, reason(error)), error);
  }

  private static String reason(Exception error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    return error instanceof CharacterCodingException
        ? "it is not UTF-8 text"
        : String.valueOf(error.getMessage());
  }
}
