package dev.gale.conformance.multilang;

import dev.gale.conformance.kit.Script;
import java.util.Map;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;

/** A spout that is a child process. */
final class ChildSpout extends ShellSpout implements IRichSpout {
  private Script<TopologyContext> afterLaunch = context -> {};

  ChildSpout(String... command) {
    super(command);
  }

  ChildSpout afterLaunch(Script<TopologyContext> script) {
    afterLaunch = script;
    return this;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    super.open(conf, context, out);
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
