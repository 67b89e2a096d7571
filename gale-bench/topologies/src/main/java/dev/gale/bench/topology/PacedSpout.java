package dev.gale.bench.topology;

import java.util.concurrent.TimeUnit;

/**
 * Emits at a fixed rate. Each number is the {@link System#nanoTime} at which its tuple was due, so
 * an engine that holds the spout up is charged for the wait.
 */
final class PacedSpout extends NumberSpout {
  private final double nanosPerTuple;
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
    }
    long due = start + (long) (sent * nanosPerTuple);
    if (now - due >= 0) {
      sent++;
      emitNumber(due);
    }
  }
}
