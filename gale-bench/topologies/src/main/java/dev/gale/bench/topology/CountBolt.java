package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Counts each word. */
final class CountBolt extends BaseBasicBolt {
  // Concurrent only so that the probe may read it; this task is the one writer.
  private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    Probe.attach(context, this::report);
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    String word = input.getString(0);
    AtomicLong count = counts.get(word);
    if (count == null) {
      counts.put(word, new AtomicLong(1));
    } else {
      count.setOpaque(count.getPlain() + 1);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  private TaskReport report() {
    Map<String, Long> copy = new HashMap<>();
    counts.forEach((word, count) -> copy.put(word, count.get()));
    return new TaskReport.Words(copy);
  }
}
