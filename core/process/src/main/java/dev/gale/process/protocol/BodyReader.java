package dev.gale.process.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link BodyWriter} wrote. It allocates no length that the body cannot fill. */
public final class BodyReader {
  private static final String GALES_RECORDS = "dev.gale.**;java.lang.*;java.util.*;java.time.*;!*";

  /** A hash table has more slots than entries, but not more than this for each of their bytes. */
  private static final long MAX_SLOTS_PER_BYTE = 4;

  private final ByteBuffer buffer;

  public BodyReader(byte[] body) {
    buffer = ByteBuffer.wrap(body);
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public long number() {
    return buffer.getLong();
  }

  public boolean flag() {
    return buffer.get() != 0;
  }

  public byte @Nullable [] bytesOrNull() {
    int length = buffer.getInt();
    if (length < 0) {
      return null;
    }
    if (length > buffer.remaining()) {
      throw new IllegalStateException("A message ends early");
    }
    byte[] value = new byte[length];
    buffer.get(value);
    return value;
  }

  public byte[] bytes() {
    return Objects.requireNonNull(bytesOrNull());
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public <T> T object(Class<T> type) {
    byte[] bytes = bytes();
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      // It also takes the place of a filter that the user has set for the whole JVM.
      in.setObjectInputFilter(
          ObjectInputFilter.Config.createFilter(
              "maxarray=" + MAX_SLOTS_PER_BYTE * bytes.length + ";" + GALES_RECORDS));
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("A message holds no " + type.getSimpleName(), e);
    }
  }
}
