package dev.gale.flink.state;

import dev.gale.bridge.PrivateField;
import dev.gale.bridge.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.internal.InternalMapState;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Gives executors' threads a keyed backend, one at a time. The stored format is two map states.
 * Their key is the smallest number that falls in the task's key group. The namespace of {@code
 * entries} is the table's id, and {@code tables} maps those ids to the launch that created them.
 */
public final class KeyedStore implements StateStore {
  private static final char SEPARATOR = '\0';
  private static final String NO_NAMESPACE = "";
  private static final int[] KEY_BY_GROUP = smallestKeys();

  private final KeyedStateBackend<Integer> backend;
  private final InternalMapState<Integer, String, byte[], byte[]> entries;
  private final InternalMapState<Integer, String, String, String> tables;
  private final String launch;
  private boolean isClosed;
  private final LongAdder scanned = new LongAdder();

  public KeyedStore(KeyedStateBackend<Integer> backend, String launch) throws Exception {
    this.backend = backend;
    this.launch = launch;
    entries = mapState("entries", BytePrimitiveArraySerializer.INSTANCE);
    tables = mapState("tables", StringSerializer.INSTANCE);
    tables.setCurrentNamespace(NO_NAMESPACE);
  }

  @SuppressWarnings("unchecked") // Only the internal type can change its namespace.
  private <T> InternalMapState<Integer, String, T, T> mapState(String name, TypeSerializer<T> type)
      throws Exception {
    return (InternalMapState<Integer, String, T, T>)
        backend.getOrCreateKeyedState(
            StringSerializer.INSTANCE, new MapStateDescriptor<>(name, type, type));
  }

  private static int[] smallestKeys() {
    int[] keys = new int[KEY_GROUPS];
    BitSet found = new BitSet();
    for (int key = 0; found.nextClearBit(0) < KEY_GROUPS; key++) {
      int group = KeyGroupRangeAssignment.assignToKeyGroup(key, KEY_GROUPS);
      if (!found.get(group)) {
        found.set(group);
        keys[group] = key;
      }
    }
    return keys;
  }

  /**
   * Has RocksDB compare the checksums of the files that it was restored from. It would otherwise
   * find damage only when a tuple needs that block, and again after every restart.
   */
  public static void verifyFilesOf(KeyedStateBackend<?> backend) throws IOException {
    // Flink offers only a scan of every entry, which is far slower than reading the files.
    if (backend instanceof RocksDBKeyedStateBackend
        && PrivateField.ROCKSDB_DATABASE.get(backend) instanceof RocksDB database) {
      try {
        database.verifyChecksum();
      } catch (RocksDBException e) {
        throw new DamageException("the saved state is damaged (" + e.getMessage() + ")");
      }
    }
  }

  /** Deletes what earlier launches stored for these components. */
  public synchronized void drop(Set<String> components, Iterable<Integer> keyGroups)
      throws Exception {
    for (int group : keyGroups) {
      backend.setCurrentKey(KEY_BY_GROUP[group]);
      List<String> unwanted = new ArrayList<>();
      for (Map.Entry<String, String> table : tables.entries()) {
        String id = table.getKey();
        if (components.contains(id.substring(0, id.indexOf(SEPARATOR)))
            && !table.getValue().equals(launch)) {
          unwanted.add(id);
        }
      }
      for (String id : unwanted) {
        entries.setCurrentNamespace(id);
        entries.clear();
        tables.remove(id);
      }
    }
  }

  @Override
  public Table open(String component, int task, String name, int keyGroup) {
    KeyedTable table =
        new KeyedTable(component + SEPARATOR + task + SEPARATOR + name, KEY_BY_GROUP[keyGroup]);
    return table.access(
        () -> {
          tables.put(table.id, launch);
          return table;
        });
  }

  /** How many entries its tables' scans have returned. */
  public long scannedEntries() {
    return scanned.sum();
  }

  /** A thread that came later would reach freed native memory. */
  public synchronized void close() {
    isClosed = true;
  }

  private final class KeyedTable implements Table {
    private final String id;
    private final Integer key;
    private long deletions;

    KeyedTable(String id, Integer key) {
      this.id = id;
      this.key = key;
    }

    private <T> T access(Callable<T> action) {
      synchronized (KeyedStore.this) {
        if (isClosed) {
          throw new IllegalStateException("The worker has stopped, and its state is closed");
        }
        try {
          backend.setCurrentKey(key);
          entries.setCurrentNamespace(id);
          return action.call();
        } catch (Exception e) {
          throw new IllegalStateException("RocksDB cannot read or write the state: " + e, e);
        }
      }
    }

    @Override
    public byte @Nullable [] get(byte[] entryKey) {
      return access(() -> Optional.ofNullable(entries.get(entryKey))).orElse(null);
    }

    @Override
    public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
      access(
          () -> {
            IdentityHashMap<byte[], byte[]> puts = new IdentityHashMap<>(changes.size());
            List<byte[]> deleted = new ArrayList<>();
            for (Map.Entry<byte[], byte @Nullable []> change : changes) {
              byte[] value = change.getValue();
              if (value == null) {
                deleted.add(change.getKey());
              } else {
                puts.put(change.getKey(), value);
              }
            }
            entries.putAll(
                puts); // First, so that no snapshot lacks a value that moves to another key.
            for (byte[] gone : deleted) {
              entries.remove(gone);
              deletions++;
            }
            return true;
          });
    }

    @Override
    public Iterator<Map.Entry<byte[], byte[]>> scan() {
      long deletionsAtStart = access(() -> deletions);
      Iterator<Map.Entry<byte[], byte[]>> stored = access(entries::iterator);
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          return access(stored::hasNext);
        }

        @Override
        public Map.Entry<byte[], byte[]> next() {
          scanned.increment();
          return access(
              () -> {
                // Flink's entries decode on demand, in buffers that all threads share.
                Map.Entry<byte[], byte[]> entry = Map.Entry.copyOf(stored.next());
                // Flink reads on by seeking the last entry and skipping one, even if that is gone.
                if (deletions != deletionsAtStart && !entries.contains(entry.getKey())) {
                  stored.remove();
                }
                boolean unused = stored.hasNext(); // Reads on before another entry is deleted.
                return entry;
              });
        }
      };
    }
  }
}
