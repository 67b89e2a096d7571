package dev.gale.cli.launcher;

import static dev.gale.cli.launcher.FluxFile.childOf;
import static dev.gale.cli.launcher.FluxFile.textOf;

import dev.gale.guard.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * The faults that Flux does not check for, and meets with a NullPointerException.
 *
 * @param files the topology's own first, and then those that it includes
 */
record FluxFaults(List<FluxFile> files) {
  private static final List<String> OBJECTS =
      List.of("components", "spouts", "bolts", "workerHooks");

  Optional<String> first() {
    List<String> faults = new ArrayList<>();
    for (FluxFile file : files) {
      checkSections(file, faults);
      OBJECTS.forEach(section -> checkObjects(file, section, faults));
      file.items("streams").forEach(stream -> checkStream(file, stream, faults));
    }
    FluxFile main = files.get(0);
    if (main.root() != null
        && files.stream().allMatch(file -> textOf(file.root(), "name").isEmpty())) {
      faults.add(main.name() + ": the topology has no name. Add 'name: NAME'.");
    }
    return faults.stream().findFirst();
  }

  private static void checkSections(FluxFile file, List<String> faults) {
    String text = file.text();
    if (text != null && text.lines().allMatch(line -> line.matches("\\uFEFF?(---)?\\s*(#.*)?"))) {
      faults.add(file.name() + ": the file is empty.");
    }
    for (NodeTuple entry : file.entries()) {
      String key = textOf(entry.getKeyNode());
      if (entry.getValueNode() instanceof ScalarNode value
          && value.getValue().isEmpty()
          && (OBJECTS.contains(key) || List.of("config", "streams").contains(key))) {
        faults.add(
            "%s: '%s' is empty. Indent its entries under it, or remove it."
                .formatted(file.at(entry.getKeyNode()), key));
      }
    }
  }

  private void checkObjects(FluxFile file, String section, List<String> faults) {
    for (Node object : file.items(section)) {
      for (String key : List.of("className", "id")) {
        if (lacks(object, key) && !(key.equals("id") && section.equals("workerHooks"))) {
          faults.add(
              "%s: this entry of '%s' has no '%s'.".formatted(file.at(object), section, key));
        }
      }
    }
  }

  private void checkStream(FluxFile file, Node stream, List<String> faults) {
    for (String key : List.of("from", "to", "grouping")) {
      if (lacks(stream, key)) {
        faults.add("%s: this stream has no '%s'.".formatted(file.at(stream), key));
      }
    }
    List<String> bolts = idsIn("bolts");
    textOf(stream, "to")
        .filter(to -> !bolts.contains(to) && isKnown(Stream.concat(bolts.stream(), Stream.of(to))))
        .ifPresent(
            to ->
                faults.add(
                    "%s: this stream goes to '%s', which is none of the bolts.%s"
                        .formatted(file.at(stream), to, Spelling.didYouMean(to, bolts.stream()))));
    childOf(stream, "grouping").ifPresent(grouping -> checkGrouping(file, grouping, faults));
  }

  private static void checkGrouping(FluxFile file, Node grouping, List<String> faults) {
    String needed =
        switch (textOf(grouping, "type").orElse("")) {
          case "FIELDS" -> "args";
          case "CUSTOM" -> "customClass";
          default -> "type";
        };
    if (lacks(grouping, needed)) {
      faults.add("%s: this grouping has no '%s'.".formatted(file.at(grouping), needed));
    }
  }

  /** For a reference that Flux has resolved to null. */
  Optional<String> unknownReference() {
    List<String> components = idsIn("components");
    for (FluxFile file : files) {
      List<ScalarNode> words = file.scalars();
      for (int i = 1; i < words.size(); i++) {
        String id = words.get(i).getValue();
        if (words.get(i - 1).getValue().equals("ref") && !components.contains(id)) {
          return Optional.of(
              "%s: 'ref' names '%s', which is none of the components.%s"
                  .formatted(
                      file.at(words.get(i)), id, Spelling.didYouMean(id, components.stream())));
        }
      }
    }
    return Optional.empty();
  }

  /** A merge key may supply it. */
  private static boolean lacks(Node map, String key) {
    return childOf(map, "<<").isEmpty()
        && childOf(map, key)
            .filter(value -> !(value instanceof ScalarNode text && text.getValue().isEmpty()))
            .isEmpty();
  }

  /** What a placeholder stands for is known only to Flux. */
  private static boolean isKnown(Stream<String> ids) {
    return ids.noneMatch(id -> id.contains("$("));
  }

  private List<String> idsIn(String section) {
    return files.stream()
        .flatMap(file -> file.items(section).stream())
        .filter(MappingNode.class::isInstance)
        .flatMap(object -> textOf(object, "id").stream())
        .toList();
  }
}
