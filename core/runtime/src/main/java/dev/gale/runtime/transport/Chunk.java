package dev.gale.runtime.transport;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run of tuples on their way within a worker. The sender fills it while the receiver reads. */
final class Chunk {
  static final int HEADER = 0;
  static final int ROOT = 1;
  static final int EDGE = 2;
  static final int WORDS_PER_TUPLE = 3;

  /** Stands in for the values of a tuple that belongs to several trees. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Joined(List<Object> values, long[] trees) {}

  final @Nullable Object[] values;
  final long[] words;
  @Nullable Chunk next;

  Chunk(int capacity) {
    values = new Object[capacity];
    words = new long[capacity * WORDS_PER_TUPLE];
  }

  /** A dead chunk in the old generation would otherwise keep all that follow it alive. */
  Chunk unlinkNext() {
    Chunk following = Objects.requireNonNull(next);
    next = null;
    return following;
  }
}
