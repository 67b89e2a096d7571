package dev.gale.bench.probe;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A running {@link Total} that one thread writes, at the cost of plain stores, and any may read. A
 * reading is exact only once the writer rests.
 */
public final class Tally {
  // The slots on either side keep other threads' data off this cache line.
  private static final int PADDING = 16;
  private static final int COUNT = PADDING;
  private static final int CHECKSUM = PADDING + 1;

  private final AtomicLongArray slots = new AtomicLongArray(2 * PADDING + 2);

  public void add(long number) {
    slots.setOpaque(COUNT, slots.getPlain(COUNT) + 1);
    slots.setOpaque(CHECKSUM, slots.getPlain(CHECKSUM) + scramble(number));
  }

  /** The total of one number, added so many times. */
  public static Total of(long number, long times) {
    return new Total(times, times * scramble(number));
  }

  public Total total() {
    return new Total(slots.get(COUNT), slots.get(CHECKSUM));
  }

  /** In a plain sum, losing 1 and 4 while repeating 2 and 3 would go unseen. */
  private static long scramble(long number) {
    long product = number * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }
}
