package dev.gale.runtime.acking;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * The tracked tuples that a bolt has not acked by the end of {@code execute}, so that a crash can
 * fail them at once. It forgets those that must have timed out, and the oldest of very many, which
 * are then left to time out. Not thread-safe.
 */
public final class HeldTuples {
  private static final int MIN_SWEEP_SIZE = 1024;
  private static final int MAX_GENERATION_SIZE = 65_536;

  private final long keepNanos;
  private final LongSupplier clock;
  private List<Lineage> young = new ArrayList<>();
  private List<Lineage> old = new ArrayList<>();
  private long youngSince;
  private int sweepAtSize = MIN_SWEEP_SIZE;

  public HeldTuples(long keepNanos, LongSupplier clock) {
    this.keepNanos = keepNanos;
    this.clock = clock;
    youngSince = clock.getAsLong();
  }

  public void add(Lineage tuple) {
    young.add(tuple);
    if (young.size() >= sweepAtSize) {
      sweep();
    }
  }

  public List<Lineage> unsettled() {
    return Stream.concat(old.stream(), young.stream()).filter(t -> !t.isSettled()).toList();
  }

  private void sweep() {
    young.removeIf(Lineage::isSettled);
    long now = clock.getAsLong();
    if (now - youngSince > keepNanos || young.size() >= MAX_GENERATION_SIZE) {
      old = young;
      young = new ArrayList<>();
      youngSince = now;
    }
    sweepAtSize = Math.max(MIN_SWEEP_SIZE, 2 * young.size());
  }
}
