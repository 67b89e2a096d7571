package dev.gale.config;

import dev.gale.bridge.StormVersion;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.policy.WaitStrategyProgressive;
import org.jspecify.annotations.Nullable;

/** Makes settings that were written for an older Storm mean what they meant there. */
public final class OldSettings {
  /** In a topology's config: the keys whose whole numbers its components expect as Long. */
  public static final String LONG_KEYS = "gale.long.keys";

  private static final String SLEEPS = "org.apache.storm.spout.SleepSpoutWaitStrategy";
  private static final String SPINS = "org.apache.storm.spout.NothingEmptyEmitStrategy";

  private OldSettings() {}

  public static String inNewPackage(String className) {
    return className
        .replaceFirst("^backtype\\.storm\\.", "org.apache.storm.")
        .replaceFirst("^storm\\.trident\\.", "org.apache.storm.trident.");
  }

  /** Renames classes in the values of Storm's settings, and replaces settings that are gone. */
  public static Map<String, Object> translated(Map<String, Object> settings) {
    Map<String, Object> today = new LinkedHashMap<>(settings);
    today.replaceAll(
        (key, value) ->
            StormKeys.declarationOf(key).isEmpty() && !key.matches("(nimbus|storm)\\..*")
                ? value
                : renamed(value));
    Object strategy = today.get(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY);
    if (SLEEPS.equals(strategy) || SPINS.equals(strategy)) {
      parkDrySpouts(today, SPINS.equals(strategy) ? 0 : sleepMillisIn(today));
    }
    if (today.get("nimbus.host") instanceof String host) {
      today.putIfAbsent(Config.NIMBUS_SEEDS, List.of(host));
    }
    return today;
  }

  /** Before Storm 2 a dry spout slept by default, so that setting how long was enough. */
  public static void restoreSpoutSleep(Map<String, Object> conf) {
    if (sleepMillisIn(conf) != 1
        && versionIn(conf).filter(version -> version.isBefore(2, 0)).isPresent()
        && WaitStrategyProgressive.class
            .getName()
            .equals(conf.get(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY))) {
      parkDrySpouts(conf, sleepMillisIn(conf));
    }
  }

  @SuppressWarnings("deprecation") // The old strategy's setting.
  private static long sleepMillisIn(Map<String, Object> conf) {
    return conf.get(Config.TOPOLOGY_SLEEP_SPOUT_WAIT_STRATEGY_TIME_MS) instanceof Number given
        ? given.longValue()
        : 1;
  }

  private static void parkDrySpouts(Map<String, Object> conf, long millis) {
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_PARK_MICROSEC, millis * 1000);
  }

  /** The old Storm that a config asks to be treated as, if any. */
  public static Optional<StormVersion> versionIn(Map<String, Object> conf) {
    return Optional.ofNullable(conf.get(StormVersion.SETTING))
        .flatMap(text -> StormVersion.parse(text.toString()));
  }

  /** Gives what a jar of that Storm submitted the defaults and types that it had there. */
  public static void behaveAs(StormVersion version, Map<String, Object> submitted) {
    OldDefaults.removeLaterOnes(version, submitted);
    if (version.isBefore(2, 0)) {
      // They counted batches then, and had to be powers of two.
      submitted.remove(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE);
    }
    if (version.readsJsonNumbersAsLong()) {
      submitted.putIfAbsent(LONG_KEYS, submitted.keySet().stream().sorted().toList());
    }
    if (version.fallsBackOnJavaSerialization()) {
      submitted.putIfAbsent(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true);
    }
  }

  /** For a config that has just come from JSON. The cluster's own settings never did. */
  public static void restoreLongs(Map<String, Object> conf) {
    if (conf.get(LONG_KEYS) instanceof List<?> keys) {
      conf.replaceAll((key, value) -> keys.contains(key) ? withLongs(value) : value);
    }
  }

  /** Changes maps and lists in place, since callers cast them to the parser's own classes. */
  @SuppressWarnings("unchecked") // They hold any object.
  public static @Nullable Object withLongs(@Nullable Object parsed) {
    if (parsed instanceof Map<?, ?> entries) {
      ((Map<?, @Nullable Object>) entries).replaceAll((key, value) -> withLongs(value));
    } else if (parsed instanceof List<?> entries) {
      ((List<@Nullable Object>) entries).replaceAll(OldSettings::withLongs);
    }
    return parsed instanceof Integer small ? (Object) small.longValue() : parsed;
  }

  private static @Nullable Object renamed(@Nullable Object value) {
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> changed = new LinkedHashMap<>();
      entries.forEach((key, inner) -> changed.put(renamed(key), renamed(inner)));
      return changed;
    }
    if (value instanceof List<?> entries) {
      List<@Nullable Object> changed = new ArrayList<>();
      entries.forEach(inner -> changed.add(renamed(inner)));
      return changed;
    }
    return value instanceof String name ? inNewPackage(name) : value;
  }
}
