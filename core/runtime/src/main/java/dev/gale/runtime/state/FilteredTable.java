package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.com.google.common.hash.BloomFilter;
import org.apache.storm.shade.com.google.common.hash.Funnels;
import org.jspecify.annotations.Nullable;

/**
 * Answers for most keys that a table lacks without asking it, as the store is in another process.
 * It learns the stored keys a few at a time, whenever a key has turned out to be missing. Under the
 * task's lock.
 */
final class FilteredTable implements StateStore.Table {
  /** About as many as can be read in the time of a few wasted questions. */
  private static final int KEYS_PER_MISS = 256;

  private static final int FIRST_CAPACITY = 1 << 16;
  private static final int GROWTH = 4;

  /** For each filter. One false answer costs as much as storing a few dozen keys. */
  private static final double FALSE_POSITIVES = 0.002;

  private static final double BYTES_PER_KEY = 1.6;

  private final StateStore.Table table;
  private final long maxKeys;
  private final List<BloomFilter<byte[]>> filters = new ArrayList<>();
  private long capacity;
  private long room;

  /** Null until the first miss. */
  private @Nullable Iterator<Map.Entry<byte[], byte[]>> unlearned;

  private boolean knowsAllKeys;

  /** With more keys than {@code maxBytes} allows, the table is asked more and more often. */
  FilteredTable(StateStore.Table table, long maxBytes) {
    this.table = table;
    maxKeys = (long) (maxBytes / BYTES_PER_KEY);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    if (knowsAllKeys && !mightHave(key)) {
      return null;
    }
    byte[] value = table.get(key);
    if (value == null && !knowsAllKeys) {
      learnMore();
    }
    return value;
  }

  private void learnMore() {
    Iterator<Map.Entry<byte[], byte[]>> rest = unlearned == null ? table.scan() : unlearned;
    unlearned = rest;
    for (int i = 0; i < KEYS_PER_MISS && rest.hasNext(); i++) {
      add(rest.next().getKey());
    }
    knowsAllKeys = !rest.hasNext();
  }

  @Override
  public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
    if (unlearned != null) {
      changes.stream()
          .filter(change -> change.getValue() != null)
          .forEach(change -> add(change.getKey()));
    }
    table.write(changes);
  }

  private boolean mightHave(byte[] key) {
    for (int i = filters.size() - 1; i >= 0; i--) {
      if (filters.get(i).mightContain(key)) {
        return true;
      }
    }
    return false;
  }

  private void add(byte[] key) {
    if (mightHave(key)) {
      return;
    }
    if (room <= 0 && (filters.isEmpty() || capacity < maxKeys)) {
      room = filters.isEmpty() ? FIRST_CAPACITY : (GROWTH - 1) * capacity;
      // The last one takes all that is left, since it must go on taking keys when it is full.
      if (!filters.isEmpty() && capacity + 2 * room > maxKeys) {
        room = Math.max(FIRST_CAPACITY, maxKeys - capacity);
      }
      capacity += room;
      filters.add(BloomFilter.create(Funnels.byteArrayFunnel(), room, FALSE_POSITIVES));
    }
    filters.get(filters.size() - 1).put(key);
    room--;
  }

  @Override
  public Iterator<Map.Entry<byte[], byte[]>> scan() {
    return table.scan();
  }
}
