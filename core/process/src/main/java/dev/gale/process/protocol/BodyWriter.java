package dev.gale.process.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a message's body, which a {@link BodyReader} takes apart in the same order. */
public final class BodyWriter {
  private ByteBuffer buffer = ByteBuffer.allocate(128);

  public BodyWriter number(long value) {
    roomFor(Long.BYTES).putLong(value);
    return this;
  }

  public BodyWriter flag(boolean value) {
    roomFor(1).put((byte) (value ? 1 : 0));
    return this;
  }

  public BodyWriter bytes(byte @Nullable [] value) {
    if (value == null) {
      roomFor(Integer.BYTES).putInt(-1);
    } else {
      roomFor(Integer.BYTES + value.length).putInt(value.length).put(value);
    }
    return this;
  }

  public BodyWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  /** For the bridge's records. */
  public BodyWriter object(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes(bytes.toByteArray());
  }

  public int size() {
    return buffer.position();
  }

  @SuppressWarnings("ByteBufferBackingArray") // It is this class's own.
  public byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private ByteBuffer roomFor(int bytes) {
    if (buffer.remaining() < bytes) {
      int needed = Math.addExact(buffer.position(), bytes);
      buffer = ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity())).put(buffer.flip());
    }
    return buffer;
  }
}
