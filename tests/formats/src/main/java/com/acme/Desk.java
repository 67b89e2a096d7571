package com.acme;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The two files through which a topology talks to a test. */
record Desk(String topology) implements Serializable {
  private static final String FOLDER = "/tmp/gale-formats/desk";

  Path inbox() {
    return Path.of(FOLDER, topology + ".inbox");
  }

  void note(String line) {
    try {
      Files.writeString(Path.of(FOLDER, topology + ".notes"), line + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
