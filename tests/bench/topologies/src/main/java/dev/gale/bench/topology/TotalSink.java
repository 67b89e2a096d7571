package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.Total;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** Takes tuples that each stand for several of the spout's. */
final class TotalSink extends BaseBasicBolt {
  static final Fields FIELDS = new Fields("count", "checksum");

  private volatile Total received = Total.NONE;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    Probe.attach(context, () -> new TaskReport.Numbers(received, new Histogram(1)));
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    Total before = received;
    received = before.plus(new Total(input.getLong(0), input.getLong(1)));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
