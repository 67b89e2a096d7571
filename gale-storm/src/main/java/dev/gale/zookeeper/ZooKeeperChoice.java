package dev.gale.zookeeper;

import dev.gale.bridge.RefusedException;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** Decides which ZooKeeper a topology is told of. Storm's default, localhost, is never assumed. */
public interface ZooKeeperChoice {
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
      if (port.isEmpty() && !tridentHasOne && isTrident(topology)) {
        throw new RefusedException(
            "Trident keeps its progress in ZooKeeper, and none is configured. Set %s (or %s) in storm.yaml or with -c. To resume where Storm stopped, name the one that Storm used."
                .formatted(Config.STORM_ZOOKEEPER_SERVERS, Config.TRANSACTIONAL_ZOOKEEPER_SERVERS));
      }
      return port.isEmpty() ? Map.of() : ownSettings(port.getAsInt(), operators, submitted);
    };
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

  /** Every Trident stream but a DRPC one has a master coordinator. */
  private static boolean isTrident(StormTopology topology) {
    return topology.get_spouts().keySet().stream().anyMatch(id -> id.startsWith("$mastercoord-"));
  }
}
