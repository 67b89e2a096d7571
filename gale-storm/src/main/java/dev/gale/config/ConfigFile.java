package dev.gale.config;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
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
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.Tag;
import org.apache.storm.shade.org.yaml.snakeyaml.reader.ReaderException;
import org.apache.storm.shade.org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a file in the format of storm.yaml, and remembers the line of each key. */
public final class ConfigFile {
  private ConfigFile() {}

  public static Settings read(Path file) {
    String text = textOf(file);
    try {
      return parse(file, text);
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a secret.
      String context =
          e.getContextMark() == null
              ? ""
              : " (%s from line %d)".formatted(e.getContext(), e.getContextMark().getLine() + 1);
      throw new RefusedException(
          at(file, e.getProblemMark()) + ": not valid YAML: " + e.getProblem() + context + ".");
    } catch (ReaderException e) {
      throw new RefusedException(
          "%s, line %d: the character U+%04X is not allowed. Save the file as plain UTF-8 text."
              .formatted(file, lineOf(text, e.getCodePoint()), e.getCodePoint()));
    } catch (YAMLException e) {
      throw new RefusedException(file + ": not valid YAML: " + e.getMessage(), e);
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
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode() instanceof ScalarNode key) {
        places.put(key.getValue(), at(file, key.getStartMark()));
      }
    }
    Map<String, Object> values = new LinkedHashMap<>();
    yaml.<Map<?, ?>>load(text).forEach((key, value) -> values.put(String.valueOf(key), value));
    Settings settings = new Settings(values, key -> places.getOrDefault(key, file.toString()));
    refuseNesting(settings);
    return settings;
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
    try (Reader in = new UnicodeReader(Files.newInputStream(file))) {
      StringWriter text = new StringWriter();
      in.transferTo(text);
      return text.toString();
    } catch (NoSuchFileException e) {
      throw new RefusedException("The config file " + file + " does not exist. Check its path.", e);
    } catch (CharacterCodingException e) {
      throw new RefusedException(file + " is not UTF-8 text. Save it as UTF-8.", e);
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
