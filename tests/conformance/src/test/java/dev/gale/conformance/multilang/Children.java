package dev.gale.conformance.multilang;

import dev.gale.conformance.kit.Script;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** What {@link ChildSpout} and {@link ChildBolt} have in common. */
final class Children {
  private Children() {}

  static void declareStreams(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("value"));
    declarer.declareStream("direct", true, new Fields("value"));
  }

  static void run(Script<TopologyContext> script, TopologyContext context) {
    try {
      script.run(context);
    } catch (Exception e) {
      throw Utils.wrapInRuntime(e);
    }
  }
}
