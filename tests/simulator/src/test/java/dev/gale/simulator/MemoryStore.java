package dev.gale.simulator;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import dev.gale.bridge.state.StateStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Stands in for one subtask's RocksDB, or a snapshot of it. */
final class MemoryStore implements StateStore {
  private static final Kryo KRYO = new Kryo();

  private record Name(String component, int task, String name) {}

  private final Map<Name, TreeMap<byte[], byte[]>> tables = new HashMap<>();
  private boolean isClosed;

  MemoryStore copy() {
    MemoryStore copy = new MemoryStore();
    tables.forEach((name, entries) -> copy.tables.put(name, new TreeMap<>(entries)));
    return copy;
  }

  void close() {
    isClosed = true;
  }

  /** Adds up the bolts' own maps, whose keys and values are all numbers. */
  static Map<Long, Long> sum(MemoryStore[] stores) {
    Map<Long, Long> sums = new HashMap<>();
    for (MemoryStore store : stores) {
      store.tables.forEach(
          (table, entries) -> {
            if (table.name().isEmpty()) {
              entries.forEach((key, value) -> sums.merge(read(key), read(value), Long::sum));
            }
          });
    }
    return sums;
  }

  private static Long read(byte[] stored) {
    return (Long) KRYO.readClassAndObject(new Input(stored));
  }

  @Override
  public Table open(String component, int task, String name, int keyGroup) {
    TreeMap<byte[], byte[]> stored =
        tables.computeIfAbsent(
            new Name(component, task, name), unused -> new TreeMap<>(Arrays::compareUnsigned));
    return new Table() {
      private SortedMap<byte[], byte[]> entries() {
        if (isClosed) {
          throw new PlannedFailure();
        }
        return stored;
      }

      @Override
      public byte[] get(byte[] key) {
        return entries().get(key);
      }

      @Override
      public void write(List<Map.Entry<byte[], byte[]>> changes) {
        changes.forEach(
            change -> entries().compute(change.getKey(), (key, old) -> change.getValue()));
      }

      @Override
      public Iterator<Map.Entry<byte[], byte[]>> scan() {
        return new TreeMap<>(entries()).entrySet().iterator();
      }
    };
  }
}
