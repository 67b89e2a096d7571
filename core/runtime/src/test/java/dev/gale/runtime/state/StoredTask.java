package dev.gale.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.state.StateStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.TopologyContext;

/** One task's table and note, which outlast each life of its state. */
final class StoredTask implements StateStore.Table, TaskState.Snapshot {
  static final long HEAP_SHARE = 16 << 20;

  final NavigableMap<byte[], byte[]> entries = new ConcurrentSkipListMap<>(Arrays::compare);
  boolean mayWrite = true;
  String note;
  long gets;
  long writes;
  long scanned;

  @Override
  public byte[] get(byte[] key) {
    gets++;
    return entries.get(key);
  }

  @Override
  public void write(List<Map.Entry<byte[], byte[]>> changes) {
    writes += changes.size();
    changes.forEach(change -> entries.compute(change.getKey(), (key, old) -> change.getValue()));
  }

  @Override
  public Iterator<Map.Entry<byte[], byte[]>> scan() {
    return Iterators.transform(
        entries.entrySet().iterator(),
        entry -> {
          scanned++;
          return entry;
        });
  }

  @Override
  public boolean isTaken() {
    return mayWrite;
  }

  @Override
  public void await() {}

  /** A search does not enter the classes of this package, so {@code bolt} must be of another. */
  TaskState start(Object bolt, long budget, Map<String, Object> conf) {
    TopologyContext context =
        new TopologyContext(
            null,
            Map.of(),
            Map.of(1, "count"),
            Map.of(),
            Map.of(),
            Map.of(),
            "id",
            "",
            "",
            1,
            0,
            List.of(),
            Map.of(),
            Map.of(),
            Map.of(),
            Map.of(),
            null,
            null);
    return new TaskState(
        bolt, name -> this, new StateCodec(conf, context, note), budget, HEAP_SHARE, this);
  }

  void save(TaskState task) {
    note = task.save(() -> {});
  }

  /** As a new life finds it. */
  <V> KeyValueState<Object, V> restored() {
    return stateOf(start(new Object(), 0, Map.of()));
  }

  @SuppressWarnings("unchecked") // As in StateFactory.
  static <V> KeyValueState<Object, V> stateOf(TaskState task) {
    return (KeyValueState<Object, V>) task.open("");
  }

  static <V> Map<Object, V> contentOf(KeyValueState<Object, V> state) {
    Map<Object, V> content = new HashMap<>();
    state.forEach(entry -> assertThat(content.put(entry.getKey(), entry.getValue())).isNull());
    return content;
  }
}
