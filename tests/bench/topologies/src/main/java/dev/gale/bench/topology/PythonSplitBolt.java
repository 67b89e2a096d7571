package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;

/** {@link SplitBolt} in Python, on Storm's own adapter. */
final class PythonSplitBolt extends ShellBolt implements IRichBolt {
  PythonSplitBolt() {
    super("python3", "split.py");
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    super.prepare(conf, context, collector);
    Probe.attach(context, TaskReport.Stage::new);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(SplitBolt.FIELDS);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of();
  }
}
