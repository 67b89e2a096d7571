package dev.gale.datastream.plan;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.control.Control;
import dev.gale.datastream.output.Export;
import dev.gale.datastream.output.OutputBolt;
import dev.gale.nimbus.admission.DryRun;
import dev.gale.nimbus.topologies.TopologyIds;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.topology.CheckpointTupleForwarder;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** A user's topology, with the bolt that takes its outputs to Flink. */
public record TopologyWithOutputs(
    String id, String name, StormTopology topology, String jsonConf, List<Export> exports)
    implements Serializable {
  /** It sorts after the user's ids, so that their tasks keep Storm's numbers. */
  public static final String OUTPUT_BOLT_ID = "~flink";

  public static TopologyWithOutputs of(
      String name, StormTopology topology, Map<String, Object> conf, List<Export> exports) {
    if (exports.stream().map(Export::id).distinct().count() < exports.size()) {
      throw refusal(
          name, "Its outputs %s name a stream twice. Declare each once.".formatted(exports));
    }
    if (conf.get(Config.TOPOLOGY_BLOBSTORE_MAP) instanceof Map<?, ?> blobs && !blobs.isEmpty()) {
      throw refusal(
          name,
          "It uses blobs, and a Flink program has no blob store. Put the files in the job's jar.");
    }
    if (!Utils.isValidConf(conf)) {
      throw refusal(
          name,
          "Its config cannot be written as JSON. Use only text, numbers, booleans, lists and maps.");
    }
    try {
      var unused = ZooKeeperChoice.of(Map.of(), OptionalInt::empty).settingsFor(conf, topology);
    } catch (RefusedException e) {
      throw refusal(
          name,
          "It keeps the progress of its batches in ZooKeeper. Set "
              + Config.STORM_ZOOKEEPER_SERVERS
              + " in its config.");
    }
    return new TopologyWithOutputs(
        TopologyIds.create(name),
        name,
        topology,
        JSONValue.toJSONString(conf),
        List.copyOf(exports));
  }

  public TopologyWithOutputs with(StormTopology changed, Map<String, Object> settings) {
    String merged = JSONValue.toJSONString(Utils.merge(Utils.parseJson(jsonConf), settings));
    return new TopologyWithOutputs(id, name, changed, merged, exports);
  }

  /** Admits it as Nimbus would. Each worker gets one executor of the output bolt. */
  public Plan plan() {
    try {
      Plan alone =
          new DryRun(Utils.readDefaultConfig(), Hosting.SESSION)
              .admit(id, name, jsonConf, topology);
      StormTopology joined = alone.submission().topology().deepCopy();
      joined.put_to_bolts(OUTPUT_BOLT_ID, outputBoltFor(alone));
      return Plan.of(new Submission(alone.submission().conf(), joined));
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException(e.get_msg(), e);
    }
  }

  private Bolt outputBoltFor(Plan alone) {
    ComponentCommon common = new ComponentCommon(new HashMap<>(), new HashMap<>());
    exports.forEach(
        export -> common.put_to_inputs(export.id(), Thrift.prepareLocalOrShuffleGrouping()));
    int workers =
        Math.max(1, ObjectReader.getInt(alone.submission().conf().get(Config.TOPOLOGY_WORKERS), 1));
    common.set_parallelism_hint(workers);
    common.set_json_conf(JSONValue.toJSONString(Map.of(Config.TOPOLOGY_TASKS, workers)));
    IRichBolt outputBolt = new OutputBolt(exports);
    if (!alone.state().managed().isEmpty()) {
      outputBolt =
          new CheckpointTupleForwarder(outputBolt); // As every bolt of a stateful topology is.
    }
    return new Bolt(ComponentObject.serialized_java(Utils.javaSerialize(outputBolt)), common);
  }

  /** Its classes are in the job's jar, and it is always active. */
  public static Deployment deploymentOf(Plan plan) {
    return plan.toDeployment(
        ClassPath.INHERITED, WorkerSetup.DEFAULT, new Control(true, Map.of()).toBytes());
  }

  public static IllegalArgumentException refusal(String name, String reason) {
    return new IllegalArgumentException(
        "Cannot run '%s' in this Flink job. %s".formatted(name, reason));
  }
}
