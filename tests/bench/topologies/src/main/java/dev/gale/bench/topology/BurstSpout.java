package dev.gale.bench.topology;

import org.apache.storm.utils.Utils;

/**
 * Emits a burst and then blocks in the same call, like a spout that polls a quiet broker. Each
 * number is the {@link System#nanoTime} at which its burst began.
 */
final class BurstSpout extends NumberSpout {
  private static final int BURST_TUPLES = 300;
  private static final int BLOCK_MILLIS = 200;

  BurstSpout(boolean tracked) {
    super(tracked);
  }

  @Override
  void emitNext() {
    long due = System.nanoTime();
    for (int i = 0; i < BURST_TUPLES; i++) {
      emitNumber(due);
    }
    Utils.sleep(BLOCK_MILLIS);
  }
}
