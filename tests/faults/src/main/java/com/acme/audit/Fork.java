package com.acme.audit;

import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;

/** Passes each tuple on, and then fails a few, whose branches complete all the same. */
final class Fork extends JournalingBolt {
  Fork(Audited topology) {
    super(topology);
  }

  @Override
  public void execute(Tuple input) {
    out.emit(input, input.getValues());
    if (refuses(input.getString(0), Audited.FORK)) {
      journal.write("refuse", input.getString(0), input.getInteger(1));
      out.fail(input);
    } else {
      journal.write("step", input.getString(0), input.getInteger(1), Audited.FORK);
      out.ack(input);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(Source.FIELDS);
  }
}
