package dev.gale.runtime.stats;

/**
 * Picks the tuples to time, about one a millisecond: all of a slow stream, and too few of a fast
 * one for the clock to cost anything. Not thread-safe.
 */
public final class LatencySampler {
  /** What {@link #start} returns for a tuple that is not timed. */
  public static final long UNTIMED = Long.MIN_VALUE;

  private static final long TARGET_GAP_NANOS = 1_000_000;
  private static final int MAX_STRIDE = 1024;

  private int stride = 1;
  private int countdown = 1;
  private long lastSampleAt = System.nanoTime();

  /** The time now if this tuple is to be timed, or else {@link #UNTIMED}. */
  public long start(boolean always) {
    return --countdown > 0 && !always ? UNTIMED : sample();
  }

  private long sample() {
    long now = System.nanoTime();
    boolean isTooOften = now - lastSampleAt < TARGET_GAP_NANOS;
    stride = isTooOften ? Math.min(MAX_STRIDE, stride * 2) : Math.max(1, stride / 2);
    // An odd stride, so that it does not keep step with batches or round robins.
    countdown = stride | 1;
    lastSampleAt = now;
    return now;
  }
}
