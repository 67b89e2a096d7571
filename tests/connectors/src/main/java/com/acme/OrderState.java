package com.acme;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Counts the different orders that any run has seen. */
final class OrderState extends BaseStatefulBolt<KeyValueState<String, Integer>> {
  private static final String COUNT = "count";

  private transient OutputCollector collector;
  private transient KeyValueState<String, Integer> state;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    collector = out;
  }

  @Override
  public void initState(KeyValueState<String, Integer> restored) {
    state = restored;
  }

  @Override
  public void execute(Tuple order) {
    String key = "order " + order.getIntegerByField("id");
    if (state.get(key) == null) {
      state.put(key, 1);
      state.put(COUNT, state.get(COUNT, 0) + 1);
    }
    collector.emit(order, new Values(state.get(COUNT)));
    collector.ack(order);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("count"));
  }
}
