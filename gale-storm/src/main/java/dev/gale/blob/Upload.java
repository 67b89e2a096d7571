package dev.gale.blob;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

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

  public Upload() throws IOException {
    file = FileChannel.open(Files.createTempFile("gale-upload-", ""), READ, WRITE, DELETE_ON_CLOSE);
  }

  public synchronized void append(ByteBuffer chunk) throws IOException {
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
