package com.acme;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;

/** Counts the different orders in a window so long that it holds the tuples of every run. */
final class OrderWindow extends BaseStatefulWindowedBolt<KeyValueState<String, Integer>> {
  private transient OutputCollector collector;

  OrderWindow() {
    withWindow(Count.of(100_000));
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    collector = out;
  }

  @Override
  public void initState(KeyValueState<String, Integer> unused) {}

  @Override
  public void execute(TupleWindow window) {
    Set<Integer> ids = new HashSet<>();
    // A stored tuple finds its fields through its source's task id and its stream's number.
    window.getIter().forEachRemaining(order -> ids.add(order.getIntegerByField("id")));
    collector.emit(new Values(ids.size()));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("count"));
  }
}
