package dev.gale.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.storm.shade.com.google.common.hash.Hashing;

/** Turns users' text into names that are safe, short and distinct on any file system. */
public final class FileNames {
  private static final int READABLE_LENGTH = 48;
  private static final int HASH_LENGTH = 24;

  private FileNames() {}

  /** Stored files are found by this name, so it can never change. */
  public static String of(String text) {
    String readable = text.replaceAll("[^A-Za-z0-9-]", "_");
    return readable.substring(0, Math.min(readable.length(), READABLE_LENGTH))
        + "-"
        + Hashing.sha256().hashString(text, UTF_8).toString().substring(0, HASH_LENGTH);
  }
}
