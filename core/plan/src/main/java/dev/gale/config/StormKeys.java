package dev.gale.config;

import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.apache.storm.validation.ConfigValidation;

/** The settings that Storm knows. */
final class StormKeys {
  private static final String TOPOLOGY = "topology.";

  /** Read by Storm, though not declared in {@link Config}. */
  private static final List<String> UNDECLARED =
      List.of("topology.spout.max.batch.size", "topology.tuple.serializer.blowfish.key");

  private static final Map<String, Field> DECLARED = declaredKeys();

  private StormKeys() {}

  /** The constant that declares {@code key}, whose annotations give its type. */
  static Optional<Field> declarationOf(String key) {
    return Optional.ofNullable(DECLARED.get(key));
  }

  static Optional<String> keyOfConstant(String constantName) {
    return DECLARED.entrySet().stream()
        .filter(entry -> entry.getValue().getName().equals(constantName))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** The topology setting that an unknown {@code key} is most likely a misspelling of. */
  static Optional<String> nearMiss(String key) {
    if (DECLARED.containsKey(key) || UNDECLARED.contains(key)) {
      return Optional.empty();
    }
    String typed = key.toLowerCase(Locale.ROOT);
    return Stream.concat(DECLARED.keySet().stream(), UNDECLARED.stream())
        .filter(known -> known.startsWith(TOPOLOGY) && isClose(typed, known))
        .min(
            Comparator.comparingInt((String known) -> distance(typed, known))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** Two edits turn a short word into another: topology.time is no misspelt topology.name. */
  private static boolean isClose(String typed, String known) {
    int allowed = known.length() - TOPOLOGY.length() <= 5 ? 1 : 2;
    return Math.abs(typed.length() - known.length()) <= allowed
        && distance(typed, known) <= allowed;
  }

  private static int distance(String a, String b) {
    return StringUtils.getLevenshteinDistance(a, b);
  }

  private static Map<String, Field> declaredKeys() {
    Map<String, Field> keys = new HashMap<>();
    for (Field field : Config.class.getDeclaredFields()) {
      if (ConfigValidation.isFieldAllowed(field)) {
        try {
          keys.put((String) field.get(null), field);
        } catch (IllegalAccessException e) {
          throw new LinkageError(field + " is not public", e);
        }
      }
    }
    return keys;
  }
}
