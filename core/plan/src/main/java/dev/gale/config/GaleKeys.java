package dev.gale.config;

import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.TargetKind;
import dev.gale.guard.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that Gale adds to Storm's. */
public final class GaleKeys {
  public static final String TARGET = TargetKind.SETTING;
  public static final String FLINK_OPTIONS = "gale.flink.options";
  public static final String STORAGE_DIR = "gale.storage.dir";
  public static final String SERVER_HOST = "gale.server.host";

  /** The machines on which {@code gale cluster run} starts ZooKeeper. */
  public static final String ZOOKEEPER_SERVERS = "gale.zookeeper.servers";

  /** From {@code gale cluster run} to its server: the settings that lead to that ZooKeeper. */
  public static final String OWN_ZOOKEEPER = "gale.zookeeper.own";

  /** In a rebalance's config: take the cluster's settings anew. */
  public static final String RELOAD = "gale.reload";

  /** In a submitted config: the settings that beat all others. */
  public static final String OVERRIDES = "gale.overrides";

  /** Ties the acks of any topology to checkpoints. */
  public static final String CHECKPOINT_ACKS = "gale.checkpoint.acks";

  /** Has each KafkaBolt write in transactions, once a checkpoint holds its records. */
  public static final String KAFKA_EXACTLY_ONCE = "gale.kafka.exactly.once";

  /** Runs a bolt, or each that can be, on the threads of the component before it. */
  public static final String CHAIN = "gale.chain";

  /** How much managed state each worker keeps on its heap. */
  public static final String STATE_CACHE_MB = "gale.state.cache.mb";

  /** The JDK that a topology's workers run on, in place of their TaskManager's. */
  public static final String WORKER_JAVA_HOME = "gale.worker.java.home";

  /** A worker that has more of these is taken to leak them, and restarts. */
  public static final String WORKER_MAX_THREADS = "gale.worker.max.threads";

  public static final String WORKER_MAX_OPEN_FILES = "gale.worker.max.open.files";

  /** Keeps a heap that the topology has not named from growing to its TaskManager's. */
  public static final String WORKER_HEAP_FIXED = "gale.worker.heap.fixed";

  /** In a submitted config, from the flags of these names. */
  public static final String FROM_SAVEPOINT = "gale.from.savepoint";

  public static final String DROP_STATE = "gale.drop.state";
  public static final String START_EMPTY = "gale.start.empty";

  /**
   * In a submitted config: the topology that this one replaces, and the seconds that it may drain.
   */
  public static final String UPGRADE = "gale.upgrade";

  public static final String UPGRADE_WAIT = "gale.upgrade.wait.secs";

  /** In a submitted config: the {@code storm.id} that it had on Storm. */
  public static final String TOPOLOGY_ID = "gale.topology.id";

  /** What {@code gale apply} has made the topology of. */
  public static final String APPLIED = "gale.applied";

  /** These say how a topology runs, and stay in its config. */
  public static final List<String> TOPOLOGYS =
      List.of(
          APPLIED,
          CHAIN,
          CHECKPOINT_ACKS,
          KAFKA_EXACTLY_ONCE,
          STATE_CACHE_MB,
          WORKER_JAVA_HOME,
          WORKER_MAX_THREADS,
          WORKER_MAX_OPEN_FILES,
          WORKER_HEAP_FIXED,
          StormVersion.SETTING,
          OldSettings.LONG_KEYS);

  /** In a server's config: tells it from a Storm Nimbus. */
  public static final String VERSION = "gale.version";

  static final String PREFIX = "gale.";

  /** These say where topologies run, and are no part of a topology's config. */
  static final List<String> OPERATORS = List.of(TARGET, FLINK_OPTIONS, STORAGE_DIR, SERVER_HOST);

  private static final int MAX_TYPOS = 4;

  private GaleKeys() {}

  /** What is wrong with a key that starts with {@link #PREFIX}, or with its value. */
  static Optional<String> complaintAbout(String key, @Nullable Object value) {
    return switch (key) {
      case TARGET ->
          unless(
              value == null || TargetKind.named(value.toString()).isPresent(),
              "%s must be one of %s, but it is %s.".formatted(key, TargetKind.names(), value));
      case OldSettings.LONG_KEYS -> unless(value instanceof List, key + " is for Gale to set.");
      case APPLIED -> unless(value instanceof Map, key + " is for Gale to set.");
      case StormVersion.SETTING ->
          unless(
              value == null || StormVersion.parse(value.toString()).isPresent(),
              key + " must be a version of Storm, such as 1.2.2.");
      case ComponentSettings.KEY -> ComponentSettings.complaintAbout(value);
      case OwnerLimit.KEY -> OwnerLimit.complaintAbout(value);
      case FLINK_OPTIONS, OVERRIDES, OWN_ZOOKEEPER ->
          unless(
              value == null || value instanceof Map,
              key + " must be a map. Indent its 'key: value' lines under it.");
      case CHAIN, CHECKPOINT_ACKS, KAFKA_EXACTLY_ONCE, START_EMPTY, WORKER_HEAP_FIXED ->
          unless(value instanceof Boolean, key + " must be true or false, without quotes.");
      case STATE_CACHE_MB, UPGRADE_WAIT ->
          unless(
              (value instanceof Integer || value instanceof Long)
                  && ((Number) value).longValue() >= 0,
              key + " must be a whole number, 0 or more.");
      case WORKER_MAX_THREADS, WORKER_MAX_OPEN_FILES ->
          unless(
              (value instanceof Integer || value instanceof Long)
                  && ((Number) value).longValue() > 0,
              key + " must be a whole number, 1 or more.");
      case ZOOKEEPER_SERVERS ->
          unless(value == null || value instanceof List, key + " must be a list of hosts.");
      case DROP_STATE -> unless(value instanceof List, key + " must be a list of components.");
      case STORAGE_DIR,
          SERVER_HOST,
          VERSION,
          FROM_SAVEPOINT,
          UPGRADE,
          WORKER_JAVA_HOME,
          TOPOLOGY_ID ->
          unlessText(key, value);
      default ->
          SignOn.SETTINGS.contains(key)
              ? unlessText(key, value)
              : Optional.of(key + " is not a Gale setting. " + adviceOnUnknown(key));
    };
  }

  private static Optional<String> unlessText(String key, @Nullable Object value) {
    return unless(
        value == null || (value instanceof String text && !text.isBlank()),
        key + " must be text. Correct the value or remove it.");
  }

  /** Those that a user may write. */
  static Stream<String> documented() {
    return Stream.concat(
        Stream.concat(OPERATORS.stream(), SignOn.SETTINGS.stream()),
        Stream.of(
            START_EMPTY,
            CHAIN,
            CHECKPOINT_ACKS,
            KAFKA_EXACTLY_ONCE,
            STATE_CACHE_MB,
            WORKER_JAVA_HOME,
            WORKER_MAX_THREADS,
            WORKER_MAX_OPEN_FILES,
            ZOOKEEPER_SERVERS,
            OwnerLimit.KEY,
            ComponentSettings.KEY));
  }

  private static String adviceOnUnknown(String key) {
    Optional<String> meant = Spelling.meant(key, documented(), known -> MAX_TYPOS);
    if (meant.isPresent()) {
      return "Did you mean " + meant.get() + "?";
    }
    return key.startsWith("gale.flink.")
        ? "Flink's options go in the map " + FLINK_OPTIONS + "."
        : "Keys that start with gale. are reserved, so remove it.";
  }

  private static Optional<String> unless(boolean valid, String complaint) {
    return valid ? Optional.empty() : Optional.of(complaint);
  }
}
