package dev.gale.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Counts the numbers of each key in managed state, and emits each with its count. */
final class CountBolt extends BaseStatefulBolt<KeyValueState<String, Long>> {
  static final TypeInformation<?>[] TYPES = {Types.LONG, Types.STRING, Types.LONG};

  private transient KeyValueState<String, Long> counts;
  private transient OutputCollector collector;

  static String keyOf(long number) {
    return "key " + number % 7;
  }

  /** Holds only if the state and the rows went back to the same cut in each recovery. */
  static void assertNoCountIsMissingOrRepeated(Collection<Row> rows) {
    Map<String, Long> latest = new HashMap<>();
    for (Row row : rows) {
      assertThat(row.getField("count"))
          .as("%s", row)
          .isEqualTo(latest.merge(row.getFieldAs("key"), 1L, Long::sum));
    }
    assertThat(latest).hasSize(7);
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    counts = state;
  }

  @Override
  public void execute(Tuple tuple) {
    long number = tuple.getLongByField("number");
    String key = keyOf(number);
    long count = counts.get(key, 0L) + 1;
    counts.put(key, count);
    collector.emit("counts", tuple, new Values(number, key, count));
    collector.ack(tuple);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream("counts", new Fields("number", "key", "count"));
  }
}
