package dev.gale.conformance.trident;

import static dev.gale.conformance.kit.Waiting.eventually;
import static dev.gale.conformance.kit.Waiting.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Script;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.storm.trident.state.OpaqueValue;
import org.apache.storm.trident.state.StateFactory;
import org.apache.storm.trident.state.TransactionalValue;
import org.apache.storm.trident.state.map.IBackingMap;
import org.apache.storm.trident.state.map.OpaqueMap;
import org.apache.storm.trident.state.map.TransactionalMap;
import org.apache.storm.utils.Utils;

/**
 * A database of counts by digit, outside the topology.
 *
 * @param afterWrite gets the transaction's id, once its counts are stored but not yet committed
 */
record CountStore(Probe<Row> rows, Script<Long> afterWrite) implements Serializable {
  record Row(Object key, long transaction, Long count, Long previous) implements Serializable {}

  CountStore(Script<Long> afterWrite) {
    this(new Probe<>(), afterWrite);
  }

  @SuppressWarnings("rawtypes") // Storm's API is raw here.
  StateFactory transactional() {
    return (conf, metrics, index, partitions) ->
        TransactionalMap.build(
            new Table<TransactionalValue>(
                this,
                row -> new TransactionalValue<>(row.transaction(), row.count()),
                value -> new Row("", value.getTxid(), (Long) value.getVal(), null)));
  }

  @SuppressWarnings("rawtypes") // Storm's API is raw here.
  StateFactory opaque() {
    return (conf, metrics, index, partitions) ->
        OpaqueMap.build(
            new Table<OpaqueValue>(
                this,
                row -> new OpaqueValue<>(row.transaction(), row.count(), row.previous()),
                v -> new Row("", v.getCurrTxid(), (Long) v.getCurr(), (Long) v.getPrev())));
  }

  /** Waits until each of the ten digits has this count, and sees that it goes no further. */
  void awaitEach(long count) throws InterruptedException {
    List<Long> expected = IntStream.range(0, 10).mapToObj(digit -> count).toList();
    eventually(() -> assertThat(counts()).isEqualTo(expected));
    settle();
    assertThat(counts()).isEqualTo(expected);
  }

  private List<Long> counts() {
    return latest().values().stream().map(Row::count).toList();
  }

  private Map<Object, Row> latest() {
    Map<Object, Row> latest = new HashMap<>();
    rows.values().forEach(row -> latest.put(row.key(), row));
    return latest;
  }

  private record Table<V>(CountStore store, Function<Row, V> read, Function<V, Row> write)
      implements IBackingMap<V> {
    @Override
    public List<V> multiGet(List<List<Object>> keys) {
      Map<Object, Row> latest = store.latest();
      return keys.stream()
          .map(key -> latest.get(key.get(0)))
          .map(row -> row == null ? null : read.apply(row))
          .toList();
    }

    @Override
    public void multiPut(List<List<Object>> keys, List<V> values) {
      Row row = null;
      for (int i = 0; i < keys.size(); i++) {
        row = write.apply(values.get(i));
        store.rows.add(new Row(keys.get(i).get(0), row.transaction(), row.count(), row.previous()));
      }
      try {
        if (row != null) {
          store.afterWrite.run(row.transaction());
        }
      } catch (Exception e) {
        throw Utils.wrapInRuntime(e);
      }
    }
  }
}
