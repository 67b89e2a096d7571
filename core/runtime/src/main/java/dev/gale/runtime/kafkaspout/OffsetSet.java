package dev.gale.runtime.kafkaspout;

import java.util.BitSet;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;

/** Offsets as bits. They may be any distance apart, but it is quick for neighbours. */
final class OffsetSet {
  static final long NONE = -1;

  private static final int PAGE_BITS = 10;
  private static final int IN_PAGE = (1 << PAGE_BITS) - 1;

  /** Only the last to be used may be empty. */
  private final TreeMap<Long, BitSet> pages = new TreeMap<>();

  private BitSet page = new BitSet();
  private long pageNumber = NONE;
  private long highestEver = NONE;
  private int size;

  int size() {
    return size;
  }

  boolean contains(long offset) {
    return offset <= highestEver && pageOf(offset).get((int) offset & IN_PAGE);
  }

  boolean add(long offset) {
    BitSet bits = pageOf(offset);
    int bit = (int) offset & IN_PAGE;
    if (bits.get(bit)) {
      return false;
    }
    bits.set(bit);
    size++;
    highestEver = Math.max(highestEver, offset);
    return true;
  }

  boolean remove(long offset) {
    boolean wasThere = contains(offset);
    if (wasThere) {
      page.clear((int) offset & IN_PAGE);
      size--;
    }
    return wasThere;
  }

  private BitSet pageOf(long offset) {
    if (offset >> PAGE_BITS != pageNumber) {
      turnTo(offset >> PAGE_BITS);
    }
    return page;
  }

  private void turnTo(long number) {
    if (page.isEmpty()) {
      pages.remove(pageNumber);
    }
    page = pages.computeIfAbsent(number, unused -> new BitSet(IN_PAGE + 1));
    pageNumber = number;
  }

  /** The least that is not below {@code offset}, or {@link #NONE}. */
  long ceiling(long offset) {
    for (Map.Entry<Long, BitSet> each : pages.tailMap(offset >> PAGE_BITS).entrySet()) {
      long first = each.getKey() << PAGE_BITS;
      int bit = each.getValue().nextSetBit((int) Math.max(0, offset - first));
      if (bit >= 0) {
        return first + bit;
      }
    }
    return NONE;
  }

  /** The least that is absent, and not below {@code offset}. */
  long nextAbsent(long offset) {
    long next = offset;
    int bit;
    do {
      bit = pageOf(next).nextClearBit((int) next & IN_PAGE);
      next = (next & ~(long) IN_PAGE) + bit;
    } while (bit > IN_PAGE);
    return next;
  }

  /** Counts from 0. */
  long get(int index) {
    int left = index;
    for (Map.Entry<Long, BitSet> each : pages.entrySet()) {
      BitSet bits = each.getValue();
      if (left < bits.cardinality()) {
        return (each.getKey() << PAGE_BITS) + bits.stream().skip(left).findFirst().orElseThrow();
      }
      left -= bits.cardinality();
    }
    throw new NoSuchElementException("No offset number " + index + " among " + size);
  }

  /** Returns how many there were. */
  int removeBelow(long bound) {
    int before = size;
    BitSet last = pageOf(bound);
    size -= last.get(0, (int) bound & IN_PAGE).cardinality();
    last.clear(0, (int) bound & IN_PAGE);
    Map<Long, BitSet> earlier = pages.headMap(pageNumber);
    earlier.values().forEach(bits -> size -= bits.cardinality());
    earlier.clear();
    return before - size;
  }
}
