package dev.gale.plan;

import dev.gale.config.OldSettings;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;

/** The config that one component sees: the topology's, under those of its own keys that count. */
public final class ComponentConf {
  private static final Set<String> STORMS_KEYS =
      Arrays.stream(Config.class.getFields())
          .filter(field -> field.getType() == String.class)
          .map(ComponentConf::valueOf)
          .collect(Collectors.toUnmodifiableSet());

  /** Storm drops a component's value for any other of its own keys. */
  @SuppressWarnings("deprecation")
  private static final Set<String> STORMS_KEYS_PER_COMPONENT =
      Set.of(
          Config.TOPOLOGY_BOLTS_LATE_TUPLE_STREAM,
          Config.TOPOLOGY_BOLTS_MESSAGE_ID_FIELD_NAME,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_COUNT,
          Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS,
          Config.TOPOLOGY_BOLTS_TUPLE_TIMESTAMP_MAX_LAG_MS,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT,
          Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS,
          Config.TOPOLOGY_DEBUG,
          Config.TOPOLOGY_MAX_SPOUT_PENDING,
          Config.TOPOLOGY_MAX_TASK_PARALLELISM,
          Config.TOPOLOGY_SLEEP_SPOUT_WAIT_STRATEGY_TIME_MS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_STATE_PROVIDER,
          Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
          Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
          Config.TOPOLOGY_TRANSACTIONAL_ID);

  private ComponentConf() {}

  /** A new map, which the component may change. */
  public static Map<String, Object> of(Plan plan, String component) {
    Map<String, Object> conf = new HashMap<>(plan.submission().conf());
    StormCommon.componentConf(StormCommon.allComponents(plan.systemTopology()).get(component))
        .forEach(
            (key, value) -> {
              if (!STORMS_KEYS.contains(key) || STORMS_KEYS_PER_COMPONENT.contains(key)) {
                conf.put(
                    key,
                    conf.containsKey(OldSettings.LONG_KEYS) ? OldSettings.withLongs(value) : value);
              }
            });
    OldSettings.restoreSpoutSleep(conf);
    return conf;
  }

  private static String valueOf(Field constant) {
    try {
      return (String) constant.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(constant + " is public", e);
    }
  }
}
