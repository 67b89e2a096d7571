package com.acme.stock;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Lets the test see what a task has found. */
record Results(Path folder) {
  static final String FOLDER = "results.folder";

  static Results of(Map<String, Object> conf) {
    return new Results(Path.of(String.valueOf(conf.get(FOLDER))));
  }

  void write(String name, Object result) {
    try {
      Files.writeString(folder.resolve(name), result.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
