package dev.gale.runtime.transport;

/**
 * What travels with a tuple's values, in one word: its stream, its source and target tasks as
 * offsets within their executors, and its weight.
 *
 * <p>Credits count weight. See {@link Scale}.
 */
public final class Label {
  private static final int FIELD = 0xFFFF;
  static final int MAX_WEIGHT = FIELD;

  private Label() {}

  public static long of(int stream, int sourceOffset, int targetOffset) {
    return (long) stream << 32 | (long) sourceOffset << 16 | targetOffset;
  }

  public static int stream(long label) {
    return (int) (label >>> 32) & FIELD;
  }

  public static int sourceOffset(long label) {
    return (int) (label >>> 16) & FIELD;
  }

  public static int targetOffset(long label) {
    return (int) label & FIELD;
  }

  static long withWeight(long label, int weight) {
    return label | (long) weight << 48;
  }

  static int weight(long label) {
    return (int) (label >>> 48);
  }
}
