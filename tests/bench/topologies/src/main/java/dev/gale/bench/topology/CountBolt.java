package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.WordCounts;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Counts each word. */
@SuppressWarnings("NullAway.Init") // Set in prepare.
final class CountBolt extends BaseBasicBolt {
  private transient WordCounts counts;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    counts = new WordCounts();
    Probe.attach(context, counts::report);
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    counts.add(input.getString(0));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
