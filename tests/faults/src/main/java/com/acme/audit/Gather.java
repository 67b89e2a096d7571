package com.acme.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Holds tuples until it has a batch, and emits one that is anchored to them all. */
final class Gather extends JournalingBolt {
  private static final int BATCH = 7;

  private final List<Tuple> held = new ArrayList<>();

  Gather(Audited topology) {
    super(topology);
  }

  @Override
  public void execute(Tuple input) {
    if (!TupleUtils.isTick(input)) {
      held.add(input);
      topology.crashIfAsked();
    }
    if (held.size() == BATCH || (TupleUtils.isTick(input) && !held.isEmpty())) {
      release();
    }
  }

  private void release() {
    List<String> emits = new ArrayList<>();
    List<Integer> messages = new ArrayList<>();
    for (Tuple tuple : held) {
      emits.add(tuple.getString(0));
      messages.add(tuple.getInteger(1));
    }
    out.emit(held, new Values(taskIndex, emits, messages));
    for (Tuple tuple : held) {
      journal.write("step", tuple.getString(0), tuple.getInteger(1), "gather-" + taskIndex);
      out.ack(tuple);
    }
    held.clear();
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return TupleUtils.putTickFrequencyIntoComponentConfig(null, 1);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("branch", "emits", "messages"));
  }
}
