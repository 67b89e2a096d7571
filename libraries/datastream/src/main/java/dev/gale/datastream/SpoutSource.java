package dev.gale.datastream;

import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.Config;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;

/** One Storm spout as a source of a Flink job: an {@link EmbeddedTopology} with no bolts. */
public final class SpoutSource {
  private final String name;
  private final EmbeddedTopology topology;

  private SpoutSource(String name, IRichSpout spout, int parallelism) {
    this.name = name;
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(name, spout, parallelism);
    topology =
        EmbeddedTopology.of(name, builder.createTopology())
            .config(Map.of(Config.TOPOLOGY_WORKERS, parallelism));
  }

  /**
   * Runs one task of the spout in each of {@code parallelism} subtasks.
   *
   * @param name its component id, which must be unique in the job
   */
  public static SpoutSource of(String name, IRichSpout spout, int parallelism) {
    return new SpoutSource(name, spout, parallelism);
  }

  /** Adds the settings that its topology would be submitted with. */
  public SpoutSource config(Map<String, ?> settings) {
    topology.config(settings);
    return this;
  }

  /** Has a stream come out as rows, given a type for each of its declared fields. */
  public SpoutSource output(String stream, TypeInformation<?>... types) {
    topology.output(name, stream, types);
    return this;
  }

  /** See {@link EmbeddedTopology#addTo}. */
  public StormStreams addTo(StreamExecutionEnvironment flink) {
    return topology.addTo(flink);
  }
}
