package dev.gale.blob;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gale.bridge.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that arrives in chunks. It has no name on disk, so no one else can open it and not even a
 * killed process leaves it behind. Thread-safe.
 */
public final class Upload implements Closeable {
  private final FileChannel file;
  private final long maxBytes;

  public Upload(long maxBytes) throws IOException {
    this.maxBytes = maxBytes;
    file = FileChannel.open(Files.createTempFile("gale-upload-", ""), READ, WRITE, DELETE_ON_CLOSE);
  }

  /** Drops all of it if the chunk is one too many. */
  public synchronized void append(ByteBuffer chunk) throws IOException {
    if (!file.isOpen() || file.size() + chunk.remaining() > maxBytes) {
      close();
      throw new RefusedException(
          "The upload was dropped, as it is over the limit of %d MB. Keep large data on a file system that workers can read."
              .formatted(maxBytes >> 20));
    }
    ByteBuffer rest = chunk.duplicate();
    while (rest.hasRemaining()) {
      file.write(rest);
    }
  }

  public synchronized void copyTo(Path target) throws IOException {
    try (FileChannel copy = FileChannel.open(target, CREATE_NEW, WRITE)) {
      long done = 0;
      while (done < file.size()) {
        done += file.transferTo(done, file.size() - done, copy);
      }
    }
  }

  long size() throws IOException {
    return file.size();
  }

  /** For one reader, once all chunks are in. */
  InputStream content() throws IOException {
    return Channels.newInputStream(file.position(0));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
