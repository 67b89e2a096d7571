package dev.gale.fleet.apply;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.config.ConfigFile;
import dev.gale.config.Settings;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/** The YAML file that lists a fleet's topologies. docs/guides/deploy.md has its form. */
public record FleetFile(String fleet, List<Entry> entries) {
  private static final String TOPOLOGIES = "topologies";
  private static final String OVERRIDES = "overrides";
  private static final List<String> OF_A_MAIN =
      List.of("jar", "main", "args", "jars", "storm-version");
  private static final List<String> OF_ANY = List.of("name", OVERRIDES, "workers", "executors");

  public static FleetFile read(Path file) throws IOException {
    // Settings have YAML's types, while names and arguments must stay as they are written.
    Map<String, Object> typed = ConfigFile.read(file).values();
    Section top =
        new Section(file.toString(), typed.isEmpty() ? Map.of() : ConfigFile.readAsText(file));
    top.allowOnly(List.of(Entry.FLEET, OVERRIDES, TOPOLOGIES));
    String fleet = top.text(Entry.FLEET);
    List<Section> sections = top.sections(TOPOLOGIES);
    Section typedTop = new Section(file.toString(), typed);
    List<Section> typedSections = typedTop.sections(TOPOLOGIES);
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (int i = 0; i < sections.size(); i++) {
      String name = sections.get(i).text("name");
      Section own = sections.get(i).at("%s, topology '%s'".formatted(file, name));
      Map<String, Object> overrides = new HashMap<>(overridesIn(typedTop));
      overrides.putAll(overridesIn(typedSections.get(i).at(own.place())));
      Section executors = own.section("executors");
      Map<String, Integer> counts = new LinkedHashMap<>();
      executors.values().keySet().forEach(id -> counts.put(id, executors.count(id)));
      Entry entry =
          new Entry(
              fleet,
              name,
              programIn(own, file.toAbsolutePath()),
              overrides,
              own.has("workers") ? own.count("workers") : null,
              counts);
      if (entries.put(name, entry) != null) {
        throw own.refusal("it is listed twice");
      }
    }
    return new FleetFile(fleet, List.copyOf(entries.values()));
  }

  private static Map<String, Object> overridesIn(Section section) {
    Settings overrides = Settings.of(section.place(), section.section(OVERRIDES).values());
    overrides.checkTypes();
    overrides.refuseMisspellings();
    return overrides.values();
  }

  private static Program programIn(Section own, Path file) throws IOException {
    if (own.has(Entry.MIGRATED)) {
      own.allowOnly(Stream.concat(OF_ANY.stream(), Stream.of(Entry.MIGRATED)).toList());
      return Program.of(SavedTopology.read(file.resolveSibling(own.text(Entry.MIGRATED))));
    }
    own.allowOnly(Stream.concat(OF_ANY.stream(), OF_A_MAIN.stream()).toList());
    List<Path> jars = new ArrayList<>();
    for (String name :
        Stream.concat(Stream.of(own.text("jar")), own.texts("jars").stream()).toList()) {
      Path jar = file.resolveSibling(name);
      if (!Files.isRegularFile(jar)) {
        throw own.refusal("there is no jar " + jar);
      }
      jars.add(jar);
    }
    String version = own.has("storm-version") ? own.text("storm-version") : null;
    if (version != null && StormVersion.parse(version).isEmpty()) {
      throw own.refusal("storm-version must be a version of Storm, such as 1.2.2");
    }
    return new Program(jars, own.text("main"), own.texts("args"), version, null);
  }

  /** It never replaces a file, as that may have been edited. */
  public static void write(List<SavedTopology> moved, Path file) throws IOException {
    if (Files.exists(file)) {
      throw new RefusedException(file + " exists. Name a new file.");
    }
    List<Map<String, String>> entries = new ArrayList<>();
    for (SavedTopology saved : moved) {
      Map<String, String> entry = new LinkedHashMap<>();
      entry.put("name", saved.name());
      entry.put(Entry.MIGRATED, saved.folder().toString());
      entries.add(entry);
    }
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    Yaml yaml = new Yaml(style);
    Files.writeString(
        file,
        yaml.dump(Map.of(Entry.FLEET, Entry.MIGRATED)) + yaml.dump(Map.of(TOPOLOGIES, entries)));
  }
}
