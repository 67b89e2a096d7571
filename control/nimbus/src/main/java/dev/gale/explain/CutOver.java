package dev.gale.explain;

import dev.gale.plan.Plan;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.utils.ObjectReader;

/** What a topology guarantees, where it keeps its place, and what could go wrong as it moves. */
final class CutOver {
  private static final String STORM = "org\\.apache\\.storm\\.";

  final List<String> guarantees = new ArrayList<>();
  final List<String> offsets = new ArrayList<>();
  final List<String> risks = new ArrayList<>();

  /** Those that {@code gale migrate} removes, as it keeps the ids of the topology and its tasks. */
  final List<String> risksOfNewIds = new ArrayList<>();

  private final Map<String, Object> conf;
  private final boolean isManaged;

  CutOver(Plan plan, List<Component> components) {
    conf = plan.submission().conf();
    isManaged = !plan.state().managed().isEmpty();
    boolean hasBatches = components.stream().anyMatch(c -> c.holds(ZooKeeperChoice.COORDINATOR));
    if (!StormCommon.hasAckers(conf)) {
      guarantees.add(
          "At most once: topology.acker.executors is 0, so every tuple is acked as it is emitted.");
    } else if (hasBatches) {
      guarantees.add(
          "Exactly once for state that is transactional or opaque, from such a spout. Other effects happen at least once.");
    } else {
      guarantees.add(
          "At least once for tuples with a message id, if the spout replays what fails or is not acked in %s s. Other tuples, at most once."
              .formatted(conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
    }
    if (plan.state().isCheckpointed() && StormCommon.hasAckers(conf)) {
      guarantees.addAll(new CheckpointGuarantee(plan).lines());
    }
    if (hasBatches) {
      offsets.add(
          "Those of its batches are in %s, under %s."
              .formatted(
                  zooKeeper("transactional"), conf.get(Config.TRANSACTIONAL_ZOOKEEPER_ROOT)));
      requireStormsZooKeeper("Its batches", "transactional");
    }
    components.forEach(this::inspect);
  }

  private void inspect(Component component) {
    String name = "'" + component.id() + "'";
    if (component.holds(STORM + "kafka\\.spout\\..*SpoutConfig")) {
      inspectKafkaClient(component, name);
    } else if (component.isSpout() && component.holds(ZooKeeperChoice.OLD_KAFKA_SPOUT)) {
      offsets.add(
          "%s keeps its own in its SpoutConfig's zkServers, or else in %s."
              .formatted(name, zooKeeper("storm")));
      requireStormsZooKeeper(name + ", unless it sets zkServers,", "storm");
      risksOfNewIds.add(
          name
              + " rewinds or skips under a new topology id if it sets forceFromStart or ignoreZkOffsets, or if its id is random.");
    } else if (component.holds(".*storm\\.kafka\\.trident\\.TridentKafkaConfig")
        && !component.id().startsWith("$")) {
      risksOfNewIds.add(
          name
              + " rewinds or skips under a new topology id if it sets forceFromStart or ignoreZkOffsets.");
    }
    if (component.holds(STORM + "trident\\.testing\\..*MemoryMapState\\$Factory")) {
      risks.add(
          name + " keeps its state in memory, so that starts empty while the batches resume.");
    }
    if (component.holds(STORM + "topology\\.StatefulBoltExecutor")
        && conf.get(Config.TOPOLOGY_STATE_PROVIDER) == null) {
      risks.add(
          name
              + (isManaged
                  ? " starts empty, as Storm kept its state in memory. From then on it is in Flink's checkpoints."
                  : " keeps its state in memory unless it names a state provider, as another bolt does, so it starts empty."));
    }
    if (component.holds(STORM + "topology\\.StatefulBoltExecutor")
        && conf.get(Config.TOPOLOGY_STATE_PROVIDER) != null
        && conf.get(Config.TOPOLOGY_ACKER_EXECUTORS) == null) {
      risksOfNewIds.add(
          name
              + " finds its state by task id. Keep topology.workers as on Storm, or set topology.acker.executors to that number.");
    }
    if (component.isSpout() && component.holds(STORM + "drpc\\.DRPCSpout")) {
      risks.add(
          "%s takes requests from drpc.servers %s. Callers must ask the same servers."
              .formatted(name, ObjectReader.getStrings(conf.get(Config.DRPC_SERVERS))));
    }
  }

  private void inspectKafkaClient(Component component, String name) {
    if (component.isSpout()) {
      offsets.add(
          "%s commits its own to Kafka, for %s."
              .formatted(
                  name,
                  component
                      .valueOf("group.id")
                      .map(id -> "the group '" + id + "'")
                      .orElse("its consumer group")));
    }
    component
        .firstOf("AT_MOST_ONCE", "NO_GUARANTEE")
        .ifPresent(
            weaker ->
                guarantees.add("%s is set to %s, and replays nothing.".formatted(name, weaker)));
    component
        .firstOf("EARLIEST", "LATEST", "TIMESTAMP")
        .ifPresent(
            strategy ->
                risksOfNewIds.add(
                    "%s starts at %s, so under a new topology id it %s. Build it with UNCOMMITTED_%s."
                        .formatted(
                            name,
                            strategy,
                            strategy.equals("LATEST")
                                ? "skips what arrives during the cut-over"
                                : "rewinds and replays the topic",
                            strategy)));
  }

  private void requireStormsZooKeeper(String who, String family) {
    if (isGalesOwn(family)) {
      risks.add(
          who
              + " would start from the beginning. Set storm.zookeeper.servers to the ZooKeeper that Storm used.");
    }
  }

  private String zooKeeper(String family) {
    return isGalesOwn(family)
        ? "Gale's own ZooKeeper"
        : "the ZooKeeper at " + setting(family, "servers") + ", port " + setting(family, "port");
  }

  private boolean isGalesOwn(String family) {
    return ObjectReader.getInt(setting(family, "port")) == Explanation.OWN_ZOOKEEPER_PORT;
  }

  private Object setting(String family, String part) {
    return Objects.requireNonNullElse(
        conf.get(family + ".zookeeper." + part), conf.getOrDefault("storm.zookeeper." + part, ""));
  }
}
