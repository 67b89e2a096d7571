package dev.gale.zookeeper;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import dev.gale.config.Origins;
import dev.gale.plan.SerializedClasses;
import dev.gale.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/** Decides which ZooKeeper a topology is told of. Storm's default, localhost, is never assumed. */
public interface ZooKeeperChoice {
  /** The spout that drives the batches of Trident, or of a transactional topology. */
  String COORDINATOR = "org\\.apache\\.storm\\..*\\.(MasterBatch|TransactionalSpout)Coordinator";

  String OLD_KAFKA_SPOUT = "(org\\.apache\\.)?storm\\.kafka\\.SpoutConfig";

  /** For a cluster whose config names one. */
  ZooKeeperChoice CONFIGURED = (submitted, topology) -> Map.of();

  /**
   * The settings to put over what was submitted.
   *
   * @throws RefusedException if the topology needs a ZooKeeper and there is none
   */
  Map<String, Object> settingsFor(Map<String, Object> submitted, StormTopology topology);

  /**
   * The operator's or the topology's if either names one, else Gale's own.
   *
   * @param operators the operator's settings, without Storm's defaults
   * @param ownPort where the target has a ZooKeeper on loopback, if it has
   */
  static ZooKeeperChoice of(Map<String, Object> operators, Supplier<OptionalInt> ownPort) {
    if (namesOne(operators, "storm")) {
      return CONFIGURED;
    }
    return (submitted, topology) -> {
      if (namesOne(submitted, "storm")) {
        return Map.of();
      }
      OptionalInt port = ownPort.get();
      boolean tridentHasOne =
          namesOne(operators, "transactional") || namesOne(submitted, "transactional");
      // Storm has one set of TLS settings, which must not reach Trident's own ZooKeeper.
      Map<String, Object> withTls = tridentHasOne ? Map.of() : withTlsIn(operators);
      if (port.isEmpty()
          && withTls.isEmpty()
          && !tridentHasOne
          && hasSpout(topology, COORDINATOR)) {
        throw new RefusedException(
            "It keeps the progress of its batches in ZooKeeper, and none is configured. Set %s (or %s) in storm.yaml or with -c. To resume where Storm stopped, name the one that Storm used."
                .formatted(Config.STORM_ZOOKEEPER_SERVERS, Config.TRANSACTIONAL_ZOOKEEPER_SERVERS));
      }
      if (port.isEmpty() && hasSpout(topology, OLD_KAFKA_SPOUT)) {
        LoggerFactory.getLogger("dev.gale.console")
            .warn(
                "No ZooKeeper is configured, so a KafkaSpout that sets no zkServers will look for its offsets on localhost. Set {}.",
                Config.STORM_ZOOKEEPER_SERVERS);
      }
      return port.isEmpty() ? withTls : ownSettings(port.getAsInt(), operators, submitted);
    };
  }

  /**
   * Refuses an upgrade that would leave its offsets behind, unless it names the new place itself.
   */
  static void requireSameFor(Submission before, Submission next) {
    if (!hasSpout(before.topology(), COORDINATOR + "|" + OLD_KAFKA_SPOUT)) {
      return;
    }
    for (String part : List.of("servers", "port", "root")) {
      for (String key : List.of("storm.zookeeper." + part, "transactional.zookeeper." + part)) {
        boolean isNamed =
            Origins.isSubmitted(next.conf(), key)
                || Origins.of(next.conf(), key).equals(Optional.of(Origins.OVERRIDE));
        String old = String.valueOf(before.conf().get(key));
        if (Origins.isSubmitted(before.conf(), key)
            && !isNamed
            && !old.equals(String.valueOf(next.conf().get(key)))) {
          throw new RefusedException(
              "It keeps offsets in ZooKeeper, and was submitted with %s: %s. Give that setting again, or else the new value."
                  .formatted(key, old));
        }
      }
    }
  }

  private static Map<String, Object> withTlsIn(Map<String, Object> operators) {
    Map<String, Object> settings = new HashMap<>();
    if (operators.get(GaleKeys.OWN_ZOOKEEPER) instanceof Map<?, ?> own) {
      own.forEach((key, value) -> settings.put(key.toString(), value));
    }
    return settings;
  }

  /**
   * Trident falls back on Storm's servers and port one by one, so half a pair must be kept whole.
   */
  private static Map<String, Object> ownSettings(
      int port, Map<String, Object> operators, Map<String, Object> submitted) {
    Map<String, Object> settings = Utils.merge(LoopbackZooKeeper.settingsOf(port), Map.of());
    Map<String, Object> given = Utils.merge(operators, submitted);
    if (given.get(Config.TRANSACTIONAL_ZOOKEEPER_SERVERS) != null
        && given.get(Config.TRANSACTIONAL_ZOOKEEPER_PORT) == null) {
      settings.put(
          Config.TRANSACTIONAL_ZOOKEEPER_PORT,
          Utils.readDefaultConfig().get(Config.STORM_ZOOKEEPER_PORT));
    }
    return settings;
  }

  /** Many jars submit all of {@code Utils.readStormConfig()}, whose defaults name nothing. */
  private static boolean namesOne(Map<String, Object> conf, String family) {
    return Stream.of(family + ".zookeeper.servers", family + ".zookeeper.port")
        .anyMatch(key -> conf.get(key) != null && !isCopiedDefault(conf, key));
  }

  private static boolean isCopiedDefault(Map<String, Object> conf, String key) {
    Map<String, Object> defaults = Utils.readDefaultConfig();
    return conf.keySet().containsAll(defaults.keySet())
        && Objects.equals(conf.get(key), defaults.get(key));
  }

  private static boolean hasSpout(StormTopology topology, String classPattern) {
    return topology.get_spouts().values().stream()
        .map(SpoutSpec::get_spout_object)
        .filter(ComponentObject::is_set_serialized_java)
        .flatMap(spout -> SerializedClasses.in(spout.get_serialized_java()).stream())
        .anyMatch(type -> type.name().matches(classPattern));
  }
}
