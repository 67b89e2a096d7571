package dev.gale.config;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Notes in a topology's config which layer gave each value. Those that are the cluster's get no
 * note, since they are nearly all.
 */
public final class Origins {
  public static final String KEY = "topology.gale.origins";

  public static final String OVERRIDE = "--override";

  private static final String SUBMITTED = "main or -c";
  private static final String REBALANCE = "rebalance";

  private Origins() {}

  /** {@code conf} is what the layers were merged into. */
  public static void noteLayers(
      Map<String, Object> conf,
      Map<String, Object> cluster,
      Map<String, Object> submitted,
      Map<String, Object> overrides) {
    Map<String, String> notes = new HashMap<>();
    conf.forEach(
        (key, value) -> {
          if (gives(overrides, key, value)) {
            notes.put(key, OVERRIDE);
          } else if (gives(submitted, key, value)) {
            notes.put(key, SUBMITTED);
          } else if (!gives(cluster, key, value)) {
            notes.put(key, "Gale");
          }
        });
    conf.put(KEY, notes);
  }

  public static void noteRebalance(Map<String, Object> conf, Collection<String> keys) {
    Map<Object, Object> notes = new HashMap<>(notesIn(conf));
    keys.forEach(key -> notes.put(key, REBALANCE));
    conf.put(KEY, notes);
  }

  /** Empty for a value from the cluster's config. */
  public static Optional<String> of(Map<String, Object> conf, String key) {
    return Optional.ofNullable(notesIn(conf).get(key)).map(Object::toString);
  }

  /** Whether the topology's own users gave the value, and not the cluster's operator. */
  public static boolean isSubmitted(Map<String, Object> conf, String key) {
    return of(conf, key).filter(Set.of(SUBMITTED, REBALANCE)::contains).isPresent();
  }

  private static Map<?, ?> notesIn(Map<String, Object> conf) {
    return conf.get(KEY) instanceof Map<?, ?> notes ? notes : Map.of();
  }

  private static boolean gives(Map<String, Object> layer, String key, Object value) {
    return layer.containsKey(key) && Objects.equals(layer.get(key), value);
  }
}
