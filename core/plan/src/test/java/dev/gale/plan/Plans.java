package dev.gale.plan;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;

/** Plans topologies whose components never run. */
public final class Plans {
  private final TopologyBuilder builder = new TopologyBuilder();

  public Plans spout(String id, int executors) {
    builder.setSpout(id, new TestWordSpout(), executors).setNumTasks(executors);
    return this;
  }

  public Plans bolt(String id, int executors, int tasks, String... sources) {
    var bolt = builder.setBolt(id, new TestWordCounter(), executors).setNumTasks(tasks);
    for (String source : sources) {
      bolt.shuffleGrouping(source);
    }
    return this;
  }

  public Plan plan(Map<String, Object> settings) {
    Map<String, Object> conf = Utils.readDefaultConfig();
    conf.putAll(Map.of(Config.STORM_ID, "test-1-1", Config.TOPOLOGY_NAME, "test"));
    conf.putAll(settings);
    try {
      return Plan.of(new Submission(conf, builder.createTopology()));
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException(e.get_msg(), e);
    }
  }
}
