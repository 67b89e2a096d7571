package dev.gale.datastream.bolt;

import dev.gale.bridge.state.StateStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.flink.api.java.tuple.Tuple3;
import org.jspecify.annotations.Nullable;

/** The managed state of one task, on the heap. Thread-safe. */
final class HeapStore implements StateStore {
  private final Map<String, NavigableMap<byte[], byte[]>> tables = new ConcurrentHashMap<>();

  @Override
  public Table open(String component, int task, String name, int keyGroup) {
    NavigableMap<byte[], byte[]> entries = entriesOf(name);
    return new Table() {
      @Override
      public byte @Nullable [] get(byte[] key) {
        return entries.get(key);
      }

      @Override
      public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
        changes.forEach(
            change -> entries.compute(change.getKey(), (key, old) -> change.getValue()));
      }

      @Override
      public Iterator<Map.Entry<byte[], byte[]>> scan() {
        return entries.entrySet().iterator();
      }
    };
  }

  private NavigableMap<byte[], byte[]> entriesOf(String table) {
    return tables.computeIfAbsent(
        table, unused -> new ConcurrentSkipListMap<>(Arrays::compareUnsigned));
  }

  /** Each entry as its table, key and value. */
  List<Tuple3<String, byte[], byte[]>> entries() {
    List<Tuple3<String, byte[], byte[]>> all = new ArrayList<>();
    tables.forEach(
        (table, entries) -> entries.forEach((key, value) -> all.add(Tuple3.of(table, key, value))));
    return all;
  }

  void restore(Tuple3<String, byte[], byte[]> entry) {
    entriesOf(entry.f0).put(entry.f1, entry.f2);
  }
}
