package com.acme;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** Counts words, in values of the topology's own class. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
final class CountBolt extends BaseStatefulBolt<KeyValueState<String, CountBolt.Tally>> {
  static final class Tally {
    long count;
  }

  private final Desk desk;
  private transient KeyValueState<String, Tally> state;
  private transient OutputCollector out;

  CountBolt(Desk desk) {
    this.desk = desk;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
  }

  @Override
  public void initState(KeyValueState<String, Tally> state) {
    this.state = state;
    state.forEach(entry -> desk.note("restored " + entry.getKey() + "=" + entry.getValue().count));
  }

  @Override
  public void execute(Tuple input) {
    String word = input.getString(0);
    Tally tally = state.get(word, new Tally());
    tally.count++;
    state.put(word, tally);
    desk.note("counted " + word + "=" + tally.count);
    out.ack(input);
  }
}
