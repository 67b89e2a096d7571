package dev.gale.cli.launcher;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * A run of Flux's main, and the YAML files that it reads.
 *
 * @param files the topology's own first, and then those that it includes
 */
public record FluxRun(UserProgram program, ClassLoader loader, List<FluxFile> files) {
  static final String MAIN = "org.apache.storm.flux.Flux";

  private static final Set<String> WITH_VALUE =
      Set.of("-f", "--filter", "-s", "--sleep", "-z", "--zookeeper");

  /** Empty unless the program is Flux, and names a file. */
  public static Optional<FluxRun> of(UserProgram program, ClassLoader loader) {
    if (!program.mainClass().equals(MAIN)) {
      return Optional.empty();
    }
    boolean isResource = program.args().contains("-R") || program.args().contains("--resource");
    for (Iterator<String> words = program.args().iterator(); words.hasNext(); ) {
      String word = words.next();
      if (WITH_VALUE.contains(word) && words.hasNext()) {
        words.next();
      } else if (!word.startsWith("-")) {
        List<FluxFile> files = new ArrayList<>(List.of(FluxFile.read(word, isResource, loader)));
        files.addAll(files.get(0).includes(loader));
        return Optional.of(new FluxRun(program, loader, files));
      }
    }
    return Optional.empty();
  }

  /** Flux would run the topology with garbled values, and say nothing. */
  public Stream<String> encodingWarnings() {
    return files.stream()
        .flatMap(file -> file.placeOf(value -> value.contains("\uFFFD")).stream())
        .map(FluxFile::notUtf8);
  }

  /** For this, Flux exits with no exception. */
  Optional<String> missingResource() {
    return files.stream()
        .filter(file -> file.isResource() && file.text() == null)
        .findFirst()
        .map(
            file ->
                "The resource %s is in none of the jars. Its path there starts with a slash."
                    .formatted(file.name()));
  }

  /** Adds the place to what Storm or Gale has said against the topology. */
  String addSourceTo(String refusal) {
    for (FluxFile file : files) {
      for (NodeTuple entry :
          FluxFile.entriesOf(FluxFile.childOf(file.root(), "config").orElse(null))) {
        String key = FluxFile.textOf(entry.getKeyNode());
        if (key.contains(".") && mentions(refusal, key) && !refusal.contains(key + " is set in ")) {
          return "%s %s is set in %s.".formatted(refusal, key, file.at(entry.getKeyNode()));
        }
      }
    }
    return refusal.contains(" is set in ") ? refusal : name() + ": " + refusal;
  }

  String name() {
    return files.get(0).name();
  }

  /** The first place where this is a whole key or value. */
  Optional<String> placeOf(String word) {
    return files.stream().flatMap(file -> file.placeOf(word::equals).stream()).findFirst();
  }

  boolean hasOption(String shortName, String longName) {
    return program.args().contains(shortName) || program.args().contains(longName);
  }

  private static boolean mentions(String text, String key) {
    return Pattern.compile("(?<![\\w.])" + Pattern.quote(key) + "(?!\\.?\\w)").matcher(text).find();
  }
}
