package dev.gale.runtime.transport;

/**
 * What travels with a tuple's values, in one word: its stream, its source and target tasks as
 * offsets within their executors, and its weight.
 *
 * <p>Credits count weight. See {@link TupleWeigher}.
 */
public final class TupleHeader {
  private static final int FIELD = 0xFFFF;
  static final int MAX_WEIGHT = FIELD;

  private TupleHeader() {}

  public static long of(int stream, int sourceOffset, int targetOffset) {
    return (long) stream << 32 | (long) sourceOffset << 16 | targetOffset;
  }

  public static int stream(long header) {
    return (int) (header >>> 32) & FIELD;
  }

  public static int sourceOffset(long header) {
    return (int) (header >>> 16) & FIELD;
  }

  public static int targetOffset(long header) {
    return (int) header & FIELD;
  }

  static long withWeight(long header, int weight) {
    return header | (long) weight << 48;
  }

  static int weight(long header) {
    return (int) (header >>> 48);
  }
}
