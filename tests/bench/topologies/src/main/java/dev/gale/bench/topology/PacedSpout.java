package dev.gale.bench.topology;

import java.util.concurrent.TimeUnit;

/**
 * Emits at a fixed rate. Each number is the {@link System#nanoTime} at which its tuple was due, so
 * an engine that holds the spout up is charged for the wait.
 */
class PacedSpout extends NumberSpout {
  /** While the engine is cold, a backlog is dropped, or it would last into the window. */
  private static final long FORGIVING_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final long FORGIVEN_LAG_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final double nanosPerTuple;
  private long firstAt;
  private long start;
  private long sent;

  PacedSpout(boolean tracked, int tuplesPerSecond) {
    super(tracked);
    nanosPerTuple = (double) TimeUnit.SECONDS.toNanos(1) / tuplesPerSecond;
  }

  @Override
  void emitNext() {
    long now = System.nanoTime();
    if (sent == 0) {
      start = now;
      firstAt = now;
    }
    long due = start + (long) (sent * nanosPerTuple);
    if (now - firstAt < FORGIVING_NANOS && now - due > FORGIVEN_LAG_NANOS) {
      start += now - due;
      due = now;
    }
    if (now - due >= 0) {
      sent++;
      emitNumber(due);
    }
  }
}
