package dev.gale.datastream.bolt;

import dev.gale.config.GaleKeys;
import dev.gale.datastream.output.Export;
import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.plan.Plan;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/**
 * The topology that runs one bolt in a Flink operator: an input spout, the bolt and an output bolt.
 */
public record SingleBoltTopology(TopologyWithOutputs withOutputs, String spoutId, Fields fields)
    implements Serializable {
  /** A checkpoint waits for the bolt to work off its queue. */
  private static final int RECEIVE_BUFFER = 1024;

  public static SingleBoltTopology of(
      String name,
      Function<TopologyBuilder, BoltDeclarer> setBolt,
      GlobalStreamId source,
      Fields fields,
      Map<String, Object> settings,
      List<Export> exports) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(source.get_componentId(), new InputSpout(source.get_streamId(), fields));
    setBolt.apply(builder).localOrShuffleGrouping(source.get_componentId(), source.get_streamId());
    Map<String, Object> conf = new HashMap<>(settings);
    conf.putIfAbsent(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, RECEIVE_BUFFER);
    // No tuple gets lost inside one worker, and back pressure must not have one sent twice.
    conf.putIfAbsent(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    conf.put(GaleKeys.CHECKPOINT_ACKS, true);
    return new SingleBoltTopology(
        TopologyWithOutputs.of(name, builder.createTopology(), conf, exports),
        source.get_componentId(),
        fields);
  }

  String name() {
    return withOutputs.name();
  }

  /** With a worker for each subtask, so that the bolt's tasks know their number and index. */
  public Plan plan(int subtasks) {
    StormTopology scaled = withOutputs.topology().deepCopy();
    List<String> components = List.of(spoutId, name());
    components.forEach(id -> Utils.getComponentCommon(scaled, id).set_parallelism_hint(subtasks));
    Plan plan;
    try {
      plan =
          Plan.of(
              withOutputs
                  .with(scaled, Map.of(Config.TOPOLOGY_WORKERS, subtasks))
                  .plan()
                  .submission()
                  .withSeparateWorkers());
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException(e.get_msg(), e);
    }
    List<String> others = new ArrayList<>(plan.flowOrder());
    others.removeAll(
        List.of(
            spoutId, name(), TopologyWithOutputs.OUTPUT_BOLT_ID, Constants.SYSTEM_COMPONENT_ID));
    if (!others.isEmpty()) {
      throw TopologyWithOutputs.refusal(
          name(),
          "Its config adds the components %s, and an operator runs one bolt. Remove the metrics consumer, event logger or state provider, or use EmbeddedTopology."
              .formatted(others));
    }
    for (String component : components) {
      if (Collections.frequency(plan.taskToComponent().values(), component) != subtasks) {
        throw TopologyWithOutputs.refusal(
            name(),
            "Its config fixes another number of tasks than the operator's %d subtasks. Set parallelism() to that number."
                .formatted(subtasks));
      }
    }
    return plan;
  }
}
