package dev.gale.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.guard.YamlProblem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.LoaderOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.shade.org.yaml.snakeyaml.constructor.SafeConstructor;
import org.apache.storm.shade.org.yaml.snakeyaml.error.Mark;
import org.apache.storm.shade.org.yaml.snakeyaml.error.MarkedYAMLException;
import org.apache.storm.shade.org.yaml.snakeyaml.error.YAMLException;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.MappingNode;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.Node;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.NodeTuple;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.ScalarNode;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.SequenceNode;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.Tag;
import org.apache.storm.shade.org.yaml.snakeyaml.reader.ReaderException;
import org.apache.storm.shade.org.yaml.snakeyaml.reader.UnicodeReader;
import org.apache.storm.shade.org.yaml.snakeyaml.representer.Representer;
import org.apache.storm.shade.org.yaml.snakeyaml.resolver.Resolver;

/** Reads a file in the format of storm.yaml, and remembers the line of each key. */
public final class ConfigFile {
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;
  private static final int NO_BREAK_SPACE = 0xA0;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_EXPANDED_CHARS = 4 * MAX_BYTES;
  private static final int MAX_DEPTH = new LoaderOptions().getNestingDepthLimit();

  private ConfigFile() {}

  public static Settings read(Path file) {
    return read(file, text -> parse(file, text));
  }

  /** For a file in which {@code 1.10} and {@code no} must stay as they are written. */
  public static Map<String, Object> readAsText(Path file) {
    return read(
        file,
        text -> {
          LoaderOptions options = new LoaderOptions();
          options.setAllowDuplicateKeys(false);
          Resolver plain =
              new Resolver() {
                @Override
                protected void addImplicitResolvers() {
                  addImplicitResolver(Tag.MERGE, MERGE, "<");
                }
              };
          DumperOptions unused = new DumperOptions();
          Map<?, ?> values =
              new Yaml(
                      new SafeConstructor(options), new Representer(unused), unused, options, plain)
                  .load(text);
          Map<String, Object> byName = new LinkedHashMap<>();
          values.forEach((key, value) -> byName.put(String.valueOf(key), value));
          return byName;
        });
  }

  private static <T> T read(Path file, Function<String, T> parser) {
    String text = textOf(file);
    try {
      return parser.apply(text);
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a secret.
      String context =
          e.getContextMark() == null
              ? ""
              : " (%s from line %d)".formatted(e.getContext(), e.getContextMark().getLine() + 1);
      String invisible =
          text.indexOf(NO_BREAK_SPACE) < 0
              ? ""
              : " Line %d has a no-break space, which is no space to YAML."
                  .formatted(lineOf(text, NO_BREAK_SPACE));
      throw new RefusedException(
          "%s: not valid YAML: %s%s.%s"
              .formatted(
                  at(file, e.getProblemMark()),
                  YamlProblem.withoutValue(String.valueOf(e.getProblem())),
                  context,
                  invisible));
    } catch (ReaderException e) {
      throw new RefusedException(
          "%s, line %d: the character U+%04X is not allowed. Save the file as plain UTF-8 text."
              .formatted(file, lineOf(text, e.getCodePoint()), e.getCodePoint()));
    } catch (YAMLException e) {
      throw new RefusedException(file + ": not valid YAML: " + e.getMessage(), e);
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new RefusedException(
          file
              + ": not valid YAML: a value does not fit its type or escape. Put it in single quotes.");
    }
  }

  private static Settings parse(Path file, String text) {
    Yaml yaml = new Yaml(new SafeConstructor(new LoaderOptions()));
    Node root = yaml.compose(new StringReader(text));
    if (root == null || root.getTag().equals(Tag.NULL)) {
      return Settings.of(file.toString(), Map.of());
    }
    if (!(root instanceof MappingNode mapping)) {
      throw new RefusedException(
          at(file, root.getStartMark()) + ": expected 'key: value', with a space after the colon.");
    }
    Map<String, String> places = new HashMap<>();
    int room = MAX_EXPANDED_CHARS;
    for (NodeTuple entry : mapping.getValue()) {
      room = roomAfter(entry.getValueNode(), roomAfter(entry.getKeyNode(), room, 0), 0);
      if (room < 0) {
        throw new RefusedException(
            "%s: with its aliases written out, the file is over %d MB or %d levels deep. Use fewer, and none within its own anchor."
                .formatted(
                    at(file, entry.getKeyNode().getStartMark()),
                    MAX_EXPANDED_CHARS >> 20,
                    MAX_DEPTH));
      }
      refuseOddKeys(file, entry.getValueNode());
      if (entry.getKeyNode() instanceof ScalarNode key) {
        refuseNoBreakSpace(file, key);
        places.put(key.getValue(), at(file, key.getStartMark()));
      }
    }
    Map<String, Object> values = new LinkedHashMap<>();
    yaml.<Map<?, ?>>load(text).forEach((key, value) -> values.put(String.valueOf(key), value));
    Settings settings = new Settings(values, key -> places.getOrDefault(key, file.toString()));
    refuseNesting(settings);
    return settings;
  }

  /** Settings travel as JSON, which repeats what an alias shares. Negative if there is no room. */
  private static int roomAfter(Node node, int room, int depth) {
    if (room < 0 || depth > MAX_DEPTH) {
      return -1;
    }
    int left = room - 1;
    if (node instanceof ScalarNode scalar) {
      left -= scalar.getValue().length();
    } else if (node instanceof SequenceNode list) {
      for (Node item : list.getValue()) {
        left = roomAfter(item, left, depth + 1);
      }
    } else if (node instanceof MappingNode map) {
      for (NodeTuple entry : map.getValue()) {
        left = roomAfter(entry.getKeyNode(), left, depth + 1);
        left = roomAfter(entry.getValueNode(), left, depth + 1);
      }
    }
    return left;
  }

  /** JSON has no way to write them. */
  private static void refuseOddKeys(Path file, Node node) {
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> refuseOddKeys(file, item));
    } else if (node instanceof MappingNode map) {
      for (NodeTuple entry : map.getValue()) {
        Node key = entry.getKeyNode();
        if (!(key instanceof ScalarNode text) || key.getTag().equals(Tag.NULL)) {
          throw new RefusedException(
              at(file, key.getStartMark())
                  + ": a key is empty, null, a list or a map. If it is text, put it in quotes.");
        }
        refuseNoBreakSpace(file, text);
        refuseOddKeys(file, entry.getValueNode());
      }
    }
  }

  /** Text pasted from a web page has them. It would look right, and set another key. */
  private static void refuseNoBreakSpace(Path file, ScalarNode key) {
    if (key.isPlain() && key.getValue().matches("(?s)\\u00a0.*|.*\\u00a0")) {
      throw new RefusedException(
          at(file, key.getStartMark())
              + ": a key has a no-break space, which is no space to YAML. Type a plain space.");
    }
  }

  /** Flink's config.yaml nests keys. Storm would take such a block for one unknown setting. */
  private static void refuseNesting(Settings settings) {
    for (String prefix : new String[] {"topology", "gale"}) {
      if (settings.values().get(prefix) instanceof Map) {
        throw new RefusedException(
            "%s: settings do not nest under '%s:'. Write each key in full, as in topology.workers."
                .formatted(settings.sourceOf().apply(prefix), prefix));
      }
    }
  }

  private static String textOf(Path file) {
    byte[] bytes = bytesOf(file);
    try (Reader in = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter();
      in.transferTo(text);
      return text.toString();
    } catch (IOException notText) {
      throw new RefusedException(
          "%s, line %d: this is not UTF-8 text. Save it as UTF-8."
              .formatted(file, lineOf(new String(bytes, UTF_8), REPLACEMENT_CHARACTER)),
          notText);
    }
  }

  private static byte[] bytesOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new RefusedException(
            "The config file %s is over %d MB. Check its path, or put large data in a blob."
                .formatted(file, MAX_BYTES >> 20));
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new RefusedException("The config file " + file + " does not exist. Check its path.", e);
    } catch (IOException e) {
      throw new RefusedException("Cannot read the config file " + file + ": " + e, e);
    }
  }

  private static long lineOf(String text, int codePoint) {
    return text.substring(0, text.indexOf(codePoint) + 1).lines().count();
  }

  private static String at(Path file, Mark mark) {
    return file + ", line " + (mark.getLine() + 1);
  }
}
