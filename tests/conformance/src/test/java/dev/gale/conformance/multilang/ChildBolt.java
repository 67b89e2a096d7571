package dev.gale.conformance.multilang;

import dev.gale.conformance.kit.Script;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;

/** A bolt that is a child process. */
final class ChildBolt extends ShellBolt implements IRichBolt {
  private Script<TopologyContext> afterLaunch = context -> {};

  ChildBolt(String... command) {
    super(command);
  }

  ChildBolt afterLaunch(Script<TopologyContext> script) {
    afterLaunch = script;
    return this;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    super.prepare(conf, context, out);
    Children.run(afterLaunch, context);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    Children.declareStreams(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of();
  }
}
