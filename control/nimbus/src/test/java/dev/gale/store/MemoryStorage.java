package dev.gale.store;

import dev.gale.bridge.Storage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** A storage whose files a test can see and change. */
public final class MemoryStorage implements Storage {
  public final Map<String, byte[]> files = new ConcurrentSkipListMap<>();
  public volatile boolean isDown;
  public volatile boolean isFull;

  @Override
  public InputStream read(String path) throws IOException {
    failIfDown();
    byte[] content = files.get(path);
    if (content == null) {
      throw new FileNotFoundException(path);
    }
    return new ByteArrayInputStream(content);
  }

  @Override
  public void write(String path, InputStream content) throws IOException {
    failIfDown();
    if (isFull) {
      throw new IOException("No space left on device");
    }
    files.put(path, content.readAllBytes());
  }

  @Override
  public List<String> list(String folder) throws IOException {
    failIfDown();
    return files.keySet().stream()
        .filter(path -> path.startsWith(folder + "/"))
        .map(path -> path.substring(folder.length() + 1).replaceFirst("/.*", ""))
        .distinct()
        .toList();
  }

  @Override
  public void delete(String path) throws IOException {
    failIfDown();
    files.keySet().removeIf(file -> file.equals(path) || file.startsWith(path + "/"));
  }

  private void failIfDown() throws IOException {
    if (isDown) {
      throw new IOException("the storage is down");
    }
  }
}
