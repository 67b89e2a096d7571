package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;

/** A basic bolt that reports to the probe, and has these fields on its default stream. */
abstract class ReportingBolt extends BaseBasicBolt {
  private final Fields fields;

  ReportingBolt(String... fields) {
    this.fields = new Fields(fields);
  }

  TaskReport report() {
    return new TaskReport.Stage();
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    Probe.attach(context, this::report);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(fields);
  }
}
