package dev.gale.conformance.libraries;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;

/** Emits the sum of each window's first values. */
final class SummingWindow extends BaseWindowedBolt {
  private transient OutputCollector out;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
  }

  @Override
  public void execute(TupleWindow window) {
    out.emit(new Values(window.get().stream().mapToInt(input -> input.getInteger(0)).sum()));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("sum"));
  }
}
