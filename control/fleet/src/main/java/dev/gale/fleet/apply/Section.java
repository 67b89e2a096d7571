package dev.gale.fleet.apply;

import dev.gale.bridge.RefusedException;
import dev.gale.guard.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map in a fleet's file. A value of the wrong form is refused, with its place. */
record Section(String place, Map<String, Object> values) {
  Section at(String otherPlace) {
    return new Section(otherPlace, values);
  }

  void allowOnly(List<String> keys) {
    for (String key : values.keySet()) {
      if (!keys.contains(key)) {
        throw new RefusedException(
            "%s: '%s' is not one of %s.%s"
                .formatted(
                    place, key, String.join(", ", keys), Spelling.didYouMean(key, keys.stream())));
      }
    }
  }

  boolean has(String key) {
    return values.get(key) != null && !"".equals(values.get(key));
  }

  String text(String key) {
    if (values.get(key) instanceof String text && !text.isEmpty()) {
      return text;
    }
    throw refusal(has(key) ? key + " must be text" : key + " is missing");
  }

  int count(String key) {
    if (values.get(key) instanceof String text && text.matches("[1-9]\\d{0,8}")) {
      return Integer.parseInt(text);
    }
    throw refusal(key + " must be a whole number, 1 or more");
  }

  List<String> texts(String key) {
    if (!has(key)) {
      return List.of();
    }
    if (values.get(key) instanceof List<?> items
        && items.stream().allMatch(String.class::isInstance)) {
      return items.stream().map(String.class::cast).toList();
    }
    throw refusal(key + " must be a list of texts, as in [first, \"the second\"]");
  }

  Section section(String key) {
    return has(key) ? of(place + ", " + key, values.get(key)) : new Section(place, Map.of());
  }

  /**
   * It must be written out even if it is empty, since a file that was cut short would prune all.
   */
  List<Section> sections(String key) {
    if (!(values.get(key) instanceof List<?> items)) {
      throw refusal(key + " must be a list, with a '- name:' line for each, or []");
    }
    List<Section> sections = new ArrayList<>();
    for (Object item : items) {
      sections.add(of("%s, entry %d of %s".formatted(place, sections.size() + 1, key), item));
    }
    return sections;
  }

  private static Section of(String place, @Nullable Object value) {
    if (!(value instanceof Map<?, ?> entries)) {
      throw new RefusedException(place + ": expected 'key: value' lines.");
    }
    Map<String, Object> values = new LinkedHashMap<>();
    entries.forEach((key, inner) -> values.put(String.valueOf(key), inner));
    return new Section(place, values);
  }

  RefusedException refusal(String problem) {
    return new RefusedException(place + ": " + problem + ".");
  }
}
