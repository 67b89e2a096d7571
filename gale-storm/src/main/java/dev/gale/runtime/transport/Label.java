package dev.gale.runtime.transport;

/**
 * What travels with a tuple's values, in one word: its stream, its source and target tasks as
 * offsets within their executors, and its weight.
 *
 * <p>Credits count weight. A tuple weighs 1, plus 1 for each whole KiB of its values, so that one
 * limit bounds both how many tuples are in flight and how large they are.
 */
public final class Label {
  private static final int FIELD = 0xFFFF;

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

  static int weightOf(long bytes) {
    return (int) Math.min(FIELD, 1 + (bytes >> 10));
  }

  static long withWeight(long label, int weight) {
    return label | (long) weight << 48;
  }

  static int weight(long label) {
    return (int) (label >>> 48);
  }
}
