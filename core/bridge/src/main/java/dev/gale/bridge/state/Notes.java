package dev.gale.bridge.state;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The small state that lies in a checkpoint's manifest, such as offsets: by component and key. */
public record Notes(Map<String, Map<String, String>> byComponent) implements Serializable {
  public static final Notes NONE = new Notes(Map.of());

  public Map<String, String> of(String component) {
    return byComponent.getOrDefault(component, Map.of());
  }

  /** A note that {@code newer} lacks still holds. */
  public Notes updatedBy(Notes newer) {
    Map<String, Map<String, String>> merged = new TreeMap<>(byComponent);
    newer.byComponent.forEach(
        (component, notes) -> {
          Map<String, String> both = new TreeMap<>(of(component));
          both.putAll(notes);
          merged.put(component, both);
        });
    return new Notes(merged);
  }

  public Notes only(Predicate<String> isKept) {
    Map<String, Map<String, String>> kept = new TreeMap<>(byComponent);
    kept.keySet().removeIf(isKept.negate());
    return new Notes(kept);
  }
}
