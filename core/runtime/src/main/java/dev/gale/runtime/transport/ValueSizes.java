package dev.gale.runtime.transport;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells how many bytes the values that one executor emits hold. Not thread-safe. */
public final class ValueSizes {
  private @Nullable ObjectSizes[] byStream = new ObjectSizes[0];

  /** Zero for all but the two types that carry bulk and tell their size for free. */
  public static long ofPlain(@Nullable Object value) {
    return value instanceof String text
        ? text.length()
        : value instanceof byte[] binary ? binary.length : 0;
  }

  /**
   * Exact for plain values, and an estimate for others.
   *
   * @param isFast whether tuples follow each other too closely to look into each. Large values take
   *     long to make, so these are small.
   */
  long of(@Nullable List<Object> values, int stream, boolean isFast) {
    if (values == null) {
      return 0; // Storm passes it on, too.
    }
    long bytes = 0;
    for (int i = 0, count = values.size(); i < count; i++) {
      Object value = values.get(i);
      if (value instanceof String || value instanceof byte[]) {
        bytes += ofPlain(value);
      } else if (value != null && !(value instanceof Number)) {
        return objectsOf(stream).estimate(values, isFast);
      }
    }
    return bytes;
  }

  private ObjectSizes objectsOf(int stream) {
    if (stream >= byStream.length) {
      byStream = Arrays.copyOf(byStream, stream + 1);
    }
    ObjectSizes sizes = byStream[stream];
    if (sizes == null) {
      sizes = new ObjectSizes();
      byStream[stream] = sizes;
    }
    return sizes;
  }
}
