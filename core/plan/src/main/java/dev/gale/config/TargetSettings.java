package dev.gale.config;

import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** Works out where topologies run from layers of checked settings, given in rising precedence. */
record TargetSettings(List<Settings> layers) {
  private static final List<String> THIS_MACHINE = List.of("localhost", "127.0.0.1", "::1");

  TargetChoice choice() {
    Map<String, String> flinkOptions = new HashMap<>();
    layers.forEach(layer -> flinkOptions.putAll(flinkOptionsOf(layer)));
    return new TargetChoice(kind(), flinkOptions, (String) value(GaleKeys.STORAGE_DIR));
  }

  static Map<String, String> flinkOptionsOf(Settings layer) {
    Map<String, String> options = new HashMap<>();
    flatten("", layer.values().get(GaleKeys.FLINK_OPTIONS), options);
    return options;
  }

  /** False if they name another target, or a server that is not one of that cluster's. */
  boolean leaveRoomForLocalCluster(Supplier<Settings> localCluster) {
    TargetKind kind = kind();
    return (kind == null || kind == TargetKind.SERVER)
        && (!(value(Config.NIMBUS_SEEDS) instanceof List<?> seeds)
            || THIS_MACHINE.containsAll(seeds)
            || (localCluster.get().values().get(Config.NIMBUS_SEEDS) instanceof List<?> masters
                && masters.containsAll(seeds)));
  }

  private @Nullable TargetKind kind() {
    Object named = value(GaleKeys.TARGET);
    if (named != null) {
      return TargetKind.named(named.toString()).orElseThrow();
    }
    return value(Config.NIMBUS_SEEDS) == null ? null : TargetKind.SERVER;
  }

  private @Nullable Object value(String key) {
    Object value = null;
    for (Settings layer : layers) {
      value = layer.values().getOrDefault(key, value);
    }
    return value;
  }

  /** Keys may nest, as in Flink's config.yaml. Flink reads a list in YAML, of which JSON is one. */
  private static void flatten(String key, @Nullable Object value, Map<String, String> options) {
    if (value instanceof Map<?, ?> nested) {
      String prefix = key.isEmpty() ? "" : key + ".";
      nested.forEach((name, inner) -> flatten(prefix + name, inner, options));
    } else if (value instanceof List) {
      options.put(key, JSONValue.toJSONString(value, JSONStyle.LT_COMPRESS));
    } else if (value != null) {
      options.put(key, value.toString());
    }
  }
}
