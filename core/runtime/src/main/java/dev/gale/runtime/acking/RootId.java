package dev.gale.runtime.acking;

/**
 * The id of a tuple tree. It says which spout executor tracks the tree and in which slot of its
 * ledger, so an ack needs no look-up, and carries a serial number that tells the slot's trees
 * apart.
 *
 * <pre>
 * | 2 bits: verdict | 14: executor | 26: slot | 22: serial, never 0 |
 * </pre>
 *
 * The verdict is 0 in an id. A bolt sets it in its report to the spout.
 */
public final class RootId {
  /** The root of a tuple that is not tracked. */
  public static final long NONE = 0;

  public static final long ACK = 0;
  public static final long FAIL = 1L << 62;
  public static final long RESET_TIMEOUT = 2L << 62;

  /** Marks an ack that names no tuple tree, and only says that its bolt has passed a cut. */
  private static final long MARKER = 3L << 62;

  static final int MAX_SLOTS = 1 << 26;
  static final int MAX_SERIAL = (1 << 22) - 1;

  private static final long VERDICT_BITS = 3L << 62;

  private RootId() {}

  static long of(int executor, int slot, int serial) {
    return (long) executor << 48 | (long) slot << 22 | serial;
  }

  public static long markerFor(int spoutExecutor) {
    return MARKER | of(spoutExecutor, 0, 0);
  }

  static boolean isMarker(long report) {
    return verdict(report) == MARKER;
  }

  public static int executor(long root) {
    return (int) (withoutVerdict(root) >>> 48);
  }

  static int slot(long root) {
    return (int) (root >>> 22) & (MAX_SLOTS - 1);
  }

  static long verdict(long report) {
    return report & VERDICT_BITS;
  }

  static long withoutVerdict(long report) {
    return report & ~VERDICT_BITS;
  }
}
