package dev.gale.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * The durable folder for what Flink cannot hold. Paths are relative, with slashes, and the caller
 * encodes any user's text in them. Thread-safe.
 */
public interface Storage {

  /** Throws {@link java.io.FileNotFoundException} if there is no such file. */
  InputStream read(String path) throws IOException;

  /**
   * Creates or replaces a file. A reader sees the old content or the new, never a part, also after
   * a power cut.
   */
  void write(String path, InputStream content) throws IOException;

  /** The names in a folder; none if it does not exist. */
  List<String> list(String folder) throws IOException;

  /** Deletes a file, or a folder with all in it, if it exists. */
  void delete(String path) throws IOException;
}
