package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Files that a TaskManager's workers share, so that they lie in memory once. Each job has its own
 * copy of this class, so only the file system keeps them in step.
 */
public record FileCache(Path folder) {
  /** Writes a file that does not exist yet. */
  public interface Content {
    void writeTo(Path file) throws IOException;
  }

  /** Stands for all that a file's content depends on. */
  public static final class Key {
    private final MessageDigest digest;

    public Key() {
      try {
        digest = MessageDigest.getInstance("SHA-256");
      } catch (NoSuchAlgorithmException e) {
        throw new AssertionError("Every JDK has it", e);
      }
    }

    public Key add(String part) {
      return add((part + "\0").getBytes(UTF_8));
    }

    Key add(byte[] part) {
      digest.update(part);
      return this;
    }
  }

  /**
   * Returns the file, which is written now if nobody has written it. It never changes afterwards.
   */
  public Path get(Key key, String name, Content content) throws IOException {
    Path file = folderOf(key).resolve(name);
    if (!Files.exists(file)) {
      Path scratch = Files.createTempDirectory(file.getParent(), "new-");
      try {
        content.writeTo(scratch.resolve(name));
        Files.createLink(file, scratch.resolve(name));
      } catch (FileAlreadyExistsException anotherWasQuicker) {
        // Its file is as good.
      } finally {
        Files.deleteIfExists(scratch.resolve(name));
        Files.delete(scratch);
      }
    }
    return file;
  }

  /** Uses up the key. */
  Path folderOf(Key key) throws IOException {
    return Files.createDirectories(
        folder.resolve(HexFormat.of().formatHex(key.digest.digest(), 0, 12)));
  }
}
