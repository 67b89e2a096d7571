package dev.gale.datastream;

import dev.gale.config.GaleKeys;
import dev.gale.datastream.output.Export;
import dev.gale.datastream.output.OutputOperator;
import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.datastream.topology.JobSettings;
import dev.gale.datastream.topology.TopologyOutput;
import dev.gale.flink.control.Launch;
import dev.gale.flink.job.JobTranslator;
import dev.gale.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/**
 * A whole Storm topology, as part of a Flink job. Its spouts are acked once a checkpoint of that
 * job holds their tuples' effects.
 */
public final class EmbeddedTopology {
  private final String name;
  private final StormTopology topology;
  private final Map<String, Object> conf = new HashMap<>();
  private final List<Export> exports = new ArrayList<>();

  private EmbeddedTopology(String name, StormTopology topology) {
    this.name = name;
    this.topology = topology;
  }

  /** The name must be unique in the job. Savepoints find the topology's state by it. */
  public static EmbeddedTopology of(String name, StormTopology topology) {
    return new EmbeddedTopology(name, topology);
  }

  /** Adds the settings that would be submitted with it. */
  public EmbeddedTopology config(Map<String, ?> settings) {
    conf.putAll(settings);
    return this;
  }

  /** Has a stream come out as rows, given a type for each of its declared fields. */
  public EmbeddedTopology output(String component, String stream, TypeInformation<?>... types) {
    exports.add(Export.of(topology, component, stream, types));
    return this;
  }

  /**
   * Adds it to the job, whose own options must be set by now.
   *
   * @throws IllegalArgumentException if the topology, its config or the job's options are refused
   */
  public StormStreams addTo(StreamExecutionEnvironment flink) {
    Map<String, Object> tied = Utils.merge(conf, Map.of(GaleKeys.CHECKPOINT_ACKS, true));
    Plan plan = TopologyWithOutputs.of(name, topology, tied, exports).plan();
    JobSettings.complete(flink, plan);
    Launch launch = Launch.of(TopologyWithOutputs.deploymentOf(plan), Map.of(), null);
    var output = new TopologyOutput.Factory(launch);
    return new StormStreams(
        JobTranslator.embed(launch, flink, OutputOperator.MAIN_TYPE, output), exports);
  }
}
