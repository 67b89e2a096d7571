package dev.gale.cli.launcher;

import static dev.gale.cli.launcher.FluxFile.childOf;
import static dev.gale.cli.launcher.FluxFile.entriesOf;
import static dev.gale.cli.launcher.FluxFile.textOf;

import dev.gale.guard.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** The faults that Flux does not check for, and meets with a NullPointerException. */
final class FluxFaults {
  private static final List<String> OBJECTS = List.of("components", "spouts", "bolts");

  private final List<FluxFile> files;
  private final List<String> faults = new ArrayList<>();

  FluxFaults(List<FluxFile> files) {
    this.files = files;
    files.forEach(this::check);
  }

  Optional<String> first() {
    return faults.stream().findFirst();
  }

  private void check(FluxFile file) {
    String text = file.text();
    if (text != null && text.lines().allMatch(line -> line.matches("\\uFEFF?(---)?\\s*(#.*)?"))) {
      faults.add(file.name() + ": the file is empty.");
    }
    for (NodeTuple section : entriesOf(file.root())) {
      if (isEmpty(section.getValueNode())) {
        faults.add(
            "%s: '%s' is empty. Indent its entries under it, or remove it."
                .formatted(file.at(section.getKeyNode()), textOf(section.getKeyNode())));
      }
    }
    OBJECTS.stream()
        .flatMap(section -> file.items(section).stream())
        .forEach(object -> require(file, object, "entry", "className", "id"));
    for (Node stream : file.items("streams")) {
      require(file, stream, "stream", "from", "to", "grouping");
      requireId(file, stream, "to", "bolts");
      childOf(stream, "grouping").ifPresent(grouping -> checkGrouping(file, grouping));
    }
    file.nodes().forEach(node -> requireId(file, node, "ref", "components"));
  }

  private void checkGrouping(FluxFile file, Node grouping) {
    String needed =
        switch (textOf(grouping, "type").orElse("")) {
          case "FIELDS" -> "args";
          case "CUSTOM" -> "customClass";
          default -> "type";
        };
    require(file, grouping, "grouping", needed);
  }

  private void require(FluxFile file, Node map, String noun, String... keys) {
    for (String key : keys) {
      // A merge key may supply it.
      if (childOf(map, "<<").isEmpty() && childOf(map, key).map(FluxFaults::isEmpty).orElse(true)) {
        faults.add("%s: this %s has no '%s'.".formatted(file.at(map), noun, key));
      }
    }
  }

  private void requireId(FluxFile file, Node map, String key, String section) {
    String id = textOf(map, key).orElse(null);
    if (id == null) {
      return;
    }
    List<String> ids =
        files.stream()
            .flatMap(each -> each.items(section).stream())
            .flatMap(object -> textOf(object, "id").stream())
            .toList();
    // Only Flux knows what a placeholder stands for.
    if (!ids.contains(id) && !(id + ids).contains(FluxFile.PLACEHOLDER)) {
      faults.add(
          "%s: '%s' names '%s', which is none of the %s.%s"
              .formatted(file.at(map), key, id, section, Spelling.didYouMean(id, ids.stream())));
    }
  }

  private static boolean isEmpty(Node node) {
    return node instanceof ScalarNode scalar && scalar.getValue().isEmpty();
  }
}
