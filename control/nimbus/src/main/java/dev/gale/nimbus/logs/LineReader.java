package dev.gale.nimbus.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.logs.LogFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lines of a file up to its listed size. A line that is too long to hold comes in pieces. */
final class LineReader implements Closeable {
  static final int MAX_LINE_BYTES = 1 << 20;

  private final InputStream in;
  private byte[] buffer = new byte[1 << 15];
  private int start;
  private int end;
  private long toSkip;
  private long unread;

  LineReader(LogFile file, long from) throws IOException {
    in = file.content().open();
    toSkip = from;
    unread = file.bytes() - from;
  }

  /** Null at the end. */
  @Nullable String next() throws IOException {
    for (int length = 0; ; length++) {
      if (length == MAX_LINE_BYTES) {
        return take(withWholeCharacters(length), 0);
      }
      if (start + length == end && !fill()) {
        return length == 0 ? null : take(length, 0);
      }
      if (buffer[start + length] == '\n') {
        return take(length, 1);
      }
    }
  }

  private int withWholeCharacters(int length) {
    int last = length - 1;
    while (last > length - 4 && (buffer[start + last] & 0xC0) == 0x80) {
      last--;
    }
    return last;
  }

  private String take(int length, int separator) {
    String line = new String(buffer, start, length, UTF_8);
    start += length + separator;
    return line;
  }

  private boolean fill() throws IOException {
    try {
      in.skipNBytes(toSkip);
      toSkip = 0;
    } catch (EOFException emptiedSince) {
      return false;
    }
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * end);
    }
    int count =
        unread <= 0 ? -1 : in.read(buffer, end, (int) Math.min(unread, buffer.length - end));
    if (count > 0) {
      end += count;
      unread -= count;
    }
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
