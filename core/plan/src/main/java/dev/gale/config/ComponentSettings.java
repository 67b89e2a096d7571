package dev.gale.config;

import dev.gale.bridge.RefusedException;
import dev.gale.guard.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** The setting {@value #KEY}: what an operator changes about single spouts and bolts. */
public final class ComponentSettings {
  public static final String KEY = "gale.components";
  public static final String EXECUTORS = "executors";
  public static final String TASKS = "tasks";

  private static final List<String> KNOWN =
      List.of(EXECUTORS, Config.TOPOLOGY_MAX_SPOUT_PENDING, GaleKeys.CHAIN, TASKS);

  private ComponentSettings() {}

  static Optional<String> complaintAbout(@Nullable Object setting) {
    try {
      parse(setting);
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** By component. An entry named {@code TOPOLOGY/COMPONENT} holds for that topology only. */
  public static Map<String, Map<String, Object>> of(
      @Nullable Object setting, String topology, Set<String> components) {
    Map<String, Map<String, Object>> byComponent = new TreeMap<>();
    parse(setting)
        .forEach(
            (name, own) -> {
              boolean isOurs = name.startsWith(topology + "/") && !components.contains(name);
              String id = isOurs ? name.substring(topology.length() + 1) : name;
              if (components.contains(id)) {
                Map<String, Object> all = byComponent.computeIfAbsent(id, c -> new TreeMap<>());
                own.forEach(isOurs ? all::put : all::putIfAbsent);
              } else if (isOurs || !name.contains("/")) {
                throw new RefusedException(
                    "%s names '%s', but its spouts and bolts are: %s. For another topology's, write TOPOLOGY/%s."
                        .formatted(KEY, id, String.join(", ", new TreeSet<>(components)), id));
              }
            });
    return byComponent;
  }

  private static Map<String, Map<String, Object>> parse(@Nullable Object setting) {
    Map<String, Map<String, Object>> entries = new TreeMap<>();
    mapOf(setting, KEY)
        .forEach(
            (name, own) -> {
              if (!(name instanceof String id)) {
                throw new RefusedException(KEY + ": put the name " + name + " in quotes.");
              }
              String place = "'" + id + "' in " + KEY;
              Map<String, Object> values = new TreeMap<>();
              mapOf(own, place)
                  .forEach((k, v) -> values.put(String.valueOf(k), checked(place, k, v)));
              entries.put(id, values);
            });
    return entries;
  }

  private static Map<?, ?> mapOf(@Nullable Object value, String place) {
    if (value != null && !(value instanceof Map)) {
      throw new RefusedException(
          "%s must be a map, as in %s: {split: {%s: 4}}.".formatted(place, KEY, EXECUTORS));
    }
    return value == null ? Map.of() : (Map<?, ?>) value;
  }

  private static Object checked(String place, @Nullable Object key, @Nullable Object value) {
    if (!KNOWN.contains(String.valueOf(key))) {
      throw new RefusedException(
          "%s takes %s, but not %s.%s"
              .formatted(
                  place,
                  String.join(", ", KNOWN),
                  key,
                  Spelling.didYouMean(String.valueOf(key), KNOWN.stream())));
    }
    if (GaleKeys.CHAIN.equals(key)) {
      if (value instanceof Boolean) {
        return value;
      }
      throw new RefusedException(
          "%s of %s must be true or false, without quotes.".formatted(key, place));
    }
    if (!(value instanceof Number number)
        || number.intValue() < 1
        || number.intValue() != number.doubleValue()) {
      throw new RefusedException(
          "%s of %s must be a whole number of 1 or more, without quotes.".formatted(key, place));
    }
    return number.intValue();
  }
}
