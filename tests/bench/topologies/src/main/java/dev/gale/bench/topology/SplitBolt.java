package dev.gale.bench.topology;

import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Emits each word of a sentence. */
final class SplitBolt extends ReportingBolt {
  static final Fields FIELDS = new Fields("word");

  SplitBolt() {
    super(FIELDS.get(0));
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    for (String word : input.getString(0).split(" ", -1)) {
      collector.emit(new Values(word));
    }
  }
}
