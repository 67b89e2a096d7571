package dev.gale.runtime.transport;

/**
 * Weighs tuples for credit: 1, plus 1 for each whole unit of their size. So one limit bounds both
 * how many are in flight and how large they are. The unit is 1 KiB, or less where full queues would
 * otherwise take more than their part of the heap.
 */
public record TupleWeigher(int unitBits) {
  private static final int MAX_UNIT_BITS = 10;
  private static final int HEAP_PARTS = 8;

  /** What a queued tuple takes besides the content of its values. */
  private static final int TUPLE_BYTES = 96;

  /** A queue holds up to twice its capacity. */
  static TupleWeigher of(long heapBytes, long queues, int capacity) {
    long unit = Math.max(1, heapBytes / HEAP_PARTS / (2L * capacity * Math.max(1, queues)));
    return new TupleWeigher(
        Math.min(MAX_UNIT_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(unit)));
  }

  int weigh(long bytes) {
    return (int) Math.min(TupleHeader.MAX_WEIGHT, 1 + ((TUPLE_BYTES + bytes) >> unitBits));
  }

  /** The weight of the tuples that fit in so many bytes, at worst. */
  long weightThatFits(long bytes) {
    return bytes >> unitBits;
  }
}
