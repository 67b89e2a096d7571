package com.acme.audit;

import java.util.List;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;

/** Ends one branch of every tree in a batch, or now and then fails them all. */
final class Sink extends JournalingBolt {
  Sink(Audited topology) {
    super(topology);
  }

  @Override
  public void execute(Tuple input) {
    String step = "sink-" + input.getInteger(0);
    List<?> emits = (List<?>) input.getValue(1);
    List<?> messages = (List<?>) input.getValue(2);
    boolean isRefused = refuses((String) emits.get(0), step);
    for (int i = 0; i < emits.size(); i++) {
      journal.write(isRefused ? "refuse" : "step", emits.get(i), messages.get(i), step);
    }
    if (isRefused) {
      out.fail(input);
    } else {
      out.ack(input);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
