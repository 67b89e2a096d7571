package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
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
record FluxFile(String name, @Nullable String text, @Nullable Node root) {
  private static final int MAX_BYTES = 3 << 20; // As much as Flux's parser takes.

  static FluxFile read(String name, boolean isResource, ClassLoader loader) {
    String resource =
        name.startsWith("/") ? name.substring(1) : "org/apache/storm/flux/parser/" + name;
    // A pipe can be read only once.
    if (!isResource && !Files.isRegularFile(Path.of(name))) {
      return new FluxFile(name, null, null);
    }
    try (InputStream in =
        isResource ? loader.getResourceAsStream(resource) : Files.newInputStream(Path.of(name))) {
      String text = in == null ? null : new String(in.readNBytes(MAX_BYTES), UTF_8);
      return new FluxFile(name, text, text == null ? null : compose(text));
    } catch (IOException e) {
      return new FluxFile(name, null, null);
    }
  }

  private static @Nullable Node compose(String text) {
    // Flux fills placeholders in before it parses, and their braces would end a map.
    String plain = text.replaceAll("\\$\\{([^{}\\n]*)}", "\\$($1)").replaceFirst("^\\uFEFF", "");
    try {
      return new Compose(LoadSettings.builder().build()).composeString(plain).orElse(null);
    } catch (YamlEngineException | StackOverflowError fluxSaysWhy) {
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

  List<NodeTuple> entries() {
    return entriesOf(root);
  }

  List<Node> items(String section) {
    return childOf(root, section).orElse(null) instanceof SequenceNode list
        ? list.getValue()
        : List.of();
  }

  /** Every key and value that is text, in the file's order. */
  List<ScalarNode> scalars() {
    List<ScalarNode> found = new ArrayList<>();
    collect(root, found, Collections.newSetFromMap(new IdentityHashMap<>()));
    return found;
  }

  private static void collect(@Nullable Node node, List<ScalarNode> found, Set<Node> seen) {
    if (node == null || !seen.add(node)) {
      return;
    }
    if (node instanceof ScalarNode scalar) {
      found.add(scalar);
    } else if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> collect(item, found, seen));
    }
    entriesOf(node).stream()
        .flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()))
        .forEach(part -> collect(part, found, seen));
  }

  /** The first place where this is a whole key or value. */
  Optional<String> placeOf(String word) {
    return scalars().stream()
        .filter(each -> each.getValue().equals(word))
        .findFirst()
        .map(this::at);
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
