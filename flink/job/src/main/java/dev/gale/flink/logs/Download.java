package dev.gale.flink.logs;

import dev.gale.flink.rest.RestApi;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;

/** A TaskManager's file. If the JobManager serves an old copy, the rest comes from its next. */
final class Download extends InputStream {
  /** Flink's default {@code web.refresh-interval}, and a little. */
  private static final Duration COPY_LIFE = Duration.ofMillis(3200);

  private final RestApi flink;
  private final String path;
  private final long listedBytes;
  private InputStream copy;
  private long position;
  private boolean isSecondCopy;

  Download(RestApi flink, String path, long listedBytes) {
    this.flink = flink;
    this.path = path;
    this.listedBytes = listedBytes;
    copy = flink.open(path);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = copy.read(bytes, offset, length);
    if (count < 0 && position < listedBytes && !isSecondCopy && openSecondCopy()) {
      count = copy.read(bytes, offset, length);
    }
    position += Math.max(0, count);
    return count;
  }

  private boolean openSecondCopy() throws IOException {
    isSecondCopy = true;
    copy.close();
    try {
      Thread.sleep(COPY_LIFE.toMillis());
      copy = flink.open(path);
      copy.skipNBytes(position);
      return true;
    } catch (EOFException rolledOver) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading " + path);
    }
  }

  @Override
  public void close() throws IOException {
    copy.close();
  }
}
