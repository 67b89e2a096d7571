package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A topology's YAML file, read only to tell the user where a fault is. Flux does the real reading.
 *
 * @param text decoded as Flux decodes it; null if the file cannot be read
 * @param root null unless the text is YAML
 */
record FluxFile(String name, boolean isResource, @Nullable String text, @Nullable Node root) {
  /** How a placeholder starts in the nodes. Its own braces would end a map. */
  static final String PLACEHOLDER = "$(";

  private static final int MAX_BYTES = 3 << 20; // As much as Flux's parser takes.

  static FluxFile read(String name, boolean isResource, ClassLoader loader) {
    String resource =
        name.startsWith("/") ? name.substring(1) : "org/apache/storm/flux/parser/" + name;
    // A pipe can be read only once.
    if (!isResource && !Files.isRegularFile(Path.of(name))) {
      return new FluxFile(name, isResource, null, null);
    }
    try (InputStream in =
        isResource ? loader.getResourceAsStream(resource) : Files.newInputStream(Path.of(name))) {
      String text = in == null ? null : new String(in.readNBytes(MAX_BYTES), UTF_8);
      return new FluxFile(name, isResource, text, text == null ? null : compose(text));
    } catch (IOException e) {
      return new FluxFile(name, isResource, null, null);
    }
  }

  private static @Nullable Node compose(String text) {
    String plain = text.replaceAll("\\$\\{([^{}\\n]*)}", "\\$($1)").replaceFirst("^\\uFEFF", "");
    try {
      return new Compose(LoadSettings.builder().build()).composeString(plain).orElse(null);
    } catch (RuntimeException | StackOverflowError fluxSaysWhy) {
      return null;
    }
  }

  /** Flux follows only one level. */
  List<FluxFile> includes(ClassLoader loader) {
    return items("includes").stream()
        .flatMap(
            include ->
                textOf(include, "file").stream()
                    .map(
                        file ->
                            read(
                                file,
                                textOf(include, "resource").filter("true"::equals).isPresent(),
                                loader)))
        .toList();
  }

  List<Node> items(String section) {
    return childOf(root, section).orElse(null) instanceof SequenceNode list
        ? list.getValue()
        : List.of();
  }

  /** In the file's order, and each only once, as an alias may lead back. */
  Set<Node> nodes() {
    Set<Node> found = new LinkedHashSet<>();
    collect(root, found);
    return found;
  }

  private static void collect(@Nullable Node node, Set<Node> found) {
    if (node == null || !found.add(node)) {
      return;
    }
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> collect(item, found));
    }
    for (NodeTuple entry : entriesOf(node)) {
      collect(entry.getKeyNode(), found);
      collect(entry.getValueNode(), found);
    }
  }

  /** The place of the first such key or value. */
  Optional<String> placeOf(Predicate<String> which) {
    return nodes().stream().filter(node -> which.test(textOf(node))).findFirst().map(this::at);
  }

  /** Its text without the indentation, unless it is blank. */
  Optional<String> line(int number) {
    return text == null || number < 1
        ? Optional.empty()
        : text.lines().skip(number - 1L).findFirst().map(String::strip).filter(it -> !it.isEmpty());
  }

  static String notUtf8(String place) {
    return place + ": this is not UTF-8 text, which Flux reads it as. Save it as UTF-8.";
  }

  String at(Node node) {
    return node.getStartMark().map(mark -> atLine(mark.getLine() + 1)).orElse(name);
  }

  String atLine(long line) {
    return name + ", line " + line;
  }

  /** The place of the first of these characters. */
  Optional<String> placeOfText(String part) {
    return text == null || !text.contains(part)
        ? Optional.empty()
        : Optional.of(atLine(text.substring(0, text.indexOf(part) + 1).lines().count()));
  }

  static List<NodeTuple> entriesOf(@Nullable Node node) {
    return node instanceof MappingNode map ? map.getValue() : List.of();
  }

  static Optional<Node> childOf(@Nullable Node map, String key) {
    return entriesOf(map).stream()
        .filter(entry -> textOf(entry.getKeyNode()).equals(key))
        .map(NodeTuple::getValueNode)
        .reduce((first, last) -> last);
  }

  static Optional<String> textOf(@Nullable Node map, String key) {
    return childOf(map, key).map(FluxFile::textOf).filter(text -> !text.isEmpty());
  }

  static String textOf(Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue() : "";
  }
}
