package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers changes to a table, as each write goes to another process. Not thread-safe. */
final class WriteBatch {
  private static final int MAX_BYTES = 1 << 20;
  private static final int BYTES_PER_CHANGE = 128;

  private final StateStore.Table table;
  private final List<Map.Entry<byte[], byte @Nullable []>> changes = new ArrayList<>();
  private long bytes;

  WriteBatch(StateStore.Table table) {
    this.table = table;
  }

  /** A null value deletes its key. */
  void add(byte[] key, byte @Nullable [] value) {
    changes.add(new AbstractMap.SimpleEntry<>(key, value));
    bytes += BYTES_PER_CHANGE + key.length + (value == null ? 0L : value.length);
  }

  /** Returns whether it was full. */
  boolean flushIfFull() {
    boolean isFull = bytes > MAX_BYTES;
    if (isFull) {
      flush();
    }
    return isFull;
  }

  void flush() {
    if (!changes.isEmpty()) {
      table.write(changes);
      changes.clear();
      bytes = 0;
    }
  }
}
