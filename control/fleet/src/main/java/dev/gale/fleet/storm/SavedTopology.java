package dev.gale.fleet.storm;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.fleet.Blobs;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * A folder with all that Storm had of one topology, as that Storm wrote it, and with the
 * parallelism that it had come to.
 *
 * @param tuplesPerSecond what its bolts were executing
 * @param conf the topology's own, which lies over {@code clusterConf}
 */
public record SavedTopology(
    Path folder,
    String name,
    String id,
    StormVersion storm,
    double tuplesPerSecond,
    Map<String, Object> clusterConf,
    Map<String, Object> conf,
    StormTopology topology) {
  private static final int FORMAT = 1;
  private static final String RECORD = "topology.json";
  private static final String GRAPH = "topology.thrift";
  private static final String INACTIVE = "inactive";
  private static final String JAR = "stormjar.jar";

  /** {@code folder} must be empty. */
  public static SavedTopology download(
      StormNimbus storm, Listed listed, List<Executor> executors, Path folder) throws IOException {
    StormTopology topology = storm.call(nimbus -> nimbus.getUserTopology(listed.id()));
    Map<String, Object> conf =
        new HashMap<>(Utils.parseJson(storm.call(nimbus -> nimbus.getTopologyConf(listed.id()))));
    applyParallelism(listed, executors, conf, topology);
    listKryoRegistrations(conf);
    SavedTopology saved =
        new SavedTopology(
            folder,
            listed.name(),
            listed.id(),
            StormVersion.parse(String.valueOf(topology.get_storm_version()))
                .orElse(storm.version()),
            executors.stream().mapToDouble(Executor::executedPerSecond).sum(),
            storm.clusterConf(),
            conf,
            topology);
    storm.downloadJar(listed.id(), folder.resolve(JAR));
    storm.call(saved::downloadBlobs);
    saved.write();
    saved.noteStatus(listed.status());
    return saved;
  }

  /** A rebalance changes neither the config nor the graph that Nimbus hands out. */
  private static void applyParallelism(
      Listed listed, List<Executor> executors, Map<String, Object> conf, StormTopology topology) {
    if (executors.isEmpty()) {
      return; // It has no worker at the moment.
    }
    if (listed.workers() > 0) {
      conf.put(Config.TOPOLOGY_WORKERS, listed.workers());
    }
    executors.stream()
        .filter(executor -> !Utils.isSystemId(executor.component()))
        .collect(groupingBy(Executor::component, counting()))
        .forEach(
            (id, count) ->
                Utils.getComponentCommon(topology, id).set_parallelism_hint(count.intValue()));
    // Left unset they would follow the workers, and shift the ids of all other tasks.
    conf.put(Config.TOPOLOGY_ACKER_EXECUTORS, tasksOf(Acker.ACKER_COMPONENT_ID, executors));
    conf.put(
        Config.TOPOLOGY_EVENTLOGGER_EXECUTORS,
        tasksOf(StormCommon.EVENTLOGGER_COMPONENT_ID, executors));
  }

  private static int tasksOf(String component, List<Executor> executors) {
    return executors.stream()
        .filter(executor -> executor.component().equals(component))
        .mapToInt(Executor::tasks)
        .sum();
  }

  /** Nimbus keeps that list as a map, which no submit may hold. */
  private static void listKryoRegistrations(Map<String, Object> conf) {
    if (conf.get(Config.TOPOLOGY_KRYO_REGISTER) instanceof Map<?, ?> serializers) {
      conf.put(
          Config.TOPOLOGY_KRYO_REGISTER,
          serializers.entrySet().stream()
              .map(e -> e.getValue() == null ? e.getKey() : Map.of(e.getKey(), e.getValue()))
              .toList());
    }
  }

  private Path downloadBlobs(Nimbus.Client nimbus) throws TException, IOException {
    for (String key : Stream.concat(dependencies().stream(), linkedBlobs().stream()).toList()) {
      new Blobs(nimbus).download(key, blob(key));
      Files.write(metaOf(key), Utils.thriftSerialize(nimbus.getBlobMeta(key).get_settable()));
    }
    return folder;
  }

  private void write() throws IOException {
    Files.write(folder.resolve(GRAPH), Utils.thriftSerialize(topology));
    Files.writeString(
        folder.resolve(RECORD),
        JSONValue.toJSONString(
            Map.of(
                "format", FORMAT,
                "name", name,
                "id", id,
                "storm", storm.toString(),
                "tuplesPerSecond", tuplesPerSecond,
                "clusterConf", JSONValue.toJSONString(clusterConf),
                "conf", JSONValue.toJSONString(conf))));
  }

  public static SavedTopology read(Path folder) throws IOException {
    try {
      Map<String, Object> record = Utils.parseJson(Files.readString(folder.resolve(RECORD)));
      if (!Objects.equals(record.get("format"), FORMAT)) {
        throw new RefusedException(folder + " was saved by a later release of Gale. Use that one.");
      }
      return new SavedTopology(
          folder,
          String.valueOf(record.get("name")),
          String.valueOf(record.get("id")),
          StormVersion.parse(String.valueOf(record.get("storm"))).orElseThrow(),
          ObjectReader.getDouble(record.get("tuplesPerSecond")),
          Utils.parseJson((String) record.get("clusterConf")),
          Utils.parseJson((String) record.get("conf")),
          Utils.thriftDeserialize(StormTopology.class, Files.readAllBytes(folder.resolve(GRAPH))));
    } catch (NoSuchFileException e) {
      throw new RefusedException(folder + " holds no topology that 'gale migrate' has saved.", e);
    }
  }

  /** It is to have the same status on the cluster that it moves to. */
  public void noteStatus(String status) throws IOException {
    if (status.equals(Listed.INACTIVE)) {
      Files.writeString(folder.resolve(INACTIVE), "");
    } else {
      Files.deleteIfExists(folder.resolve(INACTIVE));
    }
  }

  public boolean wasActive() {
    return !Files.exists(folder.resolve(INACTIVE));
  }

  /** The topology's own comes first. */
  public List<Path> jars() {
    return Stream.concat(Stream.of(folder.resolve(JAR)), dependencies().stream().map(this::blob))
        .toList();
  }

  /** With the jars, these decide what runs. */
  public List<Path> records() {
    return List.of(folder.resolve(RECORD), folder.resolve(GRAPH));
  }

  /**
   * The keys of the blobs that {@code --jars} and {@code --artifacts} had put on its class path.
   */
  public List<String> dependencies() {
    return Stream.of(topology.get_dependency_jars(), topology.get_dependency_artifacts())
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .toList();
  }

  public List<String> linkedBlobs() {
    return conf.get(Config.TOPOLOGY_BLOBSTORE_MAP) instanceof Map<?, ?> links
        ? links.keySet().stream().map(String::valueOf).toList()
        : List.of();
  }

  public Path blob(String key) {
    return folder.resolve(FileNames.of(key) + (dependencies().contains(key) ? ".jar" : ".blob"));
  }

  /** Its ACL and replication on Storm. */
  public SettableBlobMeta blobMeta(String key) throws IOException {
    return Utils.thriftDeserialize(SettableBlobMeta.class, Files.readAllBytes(metaOf(key)));
  }

  private Path metaOf(String key) {
    return folder.resolve(FileNames.of(key) + ".meta");
  }
}
