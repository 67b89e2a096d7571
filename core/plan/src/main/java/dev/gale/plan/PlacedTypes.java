package dev.gale.plan;

import dev.gale.store.Document;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The enums and records in one task's state. Kryo stores their constants and components by place
 * alone, so a jar that moves or removes those would misread it.
 *
 * @param enums the constants of each, by its name
 * @param records the components of each, as from {@link #componentsOf}
 */
public record PlacedTypes(Map<String, List<String>> enums, Map<String, List<String>> records) {
  /** With a task's place, the key of the checkpoint's note that has these. */
  public static final String NOTE_PREFIX = "classes of task ";

  public static PlacedTypes in(Document note) {
    return new PlacedTypes(
        note.entries("enums", Document::texts), note.entries("records", Document::texts));
  }

  /** In Kryo's order. */
  public static List<String> componentsOf(Class<?> record) {
    return Stream.of(record.getRecordComponents())
        .map(part -> part.getName() + " " + part.getType().getTypeName())
        .sorted()
        .toList();
  }

  public List<String> names() {
    return Stream.concat(enums.keySet().stream(), records.keySet().stream()).toList();
  }

  /** What {@code today} would misread, if anything. A type that it lacks is taken to fit. */
  public Optional<String> misreadBy(PlacedTypes today) {
    for (Map.Entry<String, List<String>> old : enums.entrySet()) {
      List<String> was = old.getValue();
      List<String> is = today.enums.getOrDefault(old.getKey(), was);
      if (is.size() < was.size()
          || was.stream()
              .anyMatch(name -> is.contains(name) && is.indexOf(name) != was.indexOf(name))) {
        return Optional.of(
            "the enum %s is stored by the place of its constants, which were %s and are %s"
                .formatted(old.getKey(), was, is));
      }
    }
    for (Map.Entry<String, List<String>> old : records.entrySet()) {
      List<String> is = today.records.getOrDefault(old.getKey(), old.getValue());
      if (!is.equals(old.getValue())) {
        return Optional.of(
            "the record %s is stored by the place of its components, which were %s and are %s"
                .formatted(old.getKey(), old.getValue(), is));
      }
    }
    return Optional.empty();
  }
}
