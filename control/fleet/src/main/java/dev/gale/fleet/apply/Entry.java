package dev.gale.fleet.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.fleet.GaleCluster;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.hash.Hasher;
import org.apache.storm.shade.com.google.common.hash.Hashing;
import org.apache.storm.shade.com.google.common.io.MoreFiles;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.jspecify.annotations.Nullable;

/**
 * One topology of a fleet, as it should run.
 *
 * @param workers null to leave them to the program
 * @param executors by component; the others are left to the program
 */
public record Entry(
    String fleet,
    String name,
    Program program,
    Map<String, Object> overrides,
    @Nullable Integer workers,
    Map<String, Integer> executors) {
  static final String FLEET = "fleet";

  /** The fleet of topologies that have come from Storm, until a file says otherwise. */
  public static final String MIGRATED = "migrated";

  public static Entry of(SavedTopology saved) {
    return new Entry(MIGRATED, saved.name(), Program.of(saved), Map.of(), null, Map.of());
  }

  /**
   * What only a new submit can change. The topology keeps it in its config. It holds hashes, since
   * arguments and settings may be secret.
   */
  public Map<String, String> mark() throws IOException {
    SavedTopology saved = program.saved();
    Map<String, String> mark = new TreeMap<>();
    mark.put(FLEET, fleet);
    mark.put("name", name);
    mark.put("jars", hashOfFiles(program.jars()));
    mark.put(
        "main or arguments",
        saved != null
            ? hashOfFiles(saved.records())
            : hashOf(
                List.of(program.main(), program.args(), String.valueOf(program.stormVersion()))));
    mark.put("overrides", hashOf(overrides));
    return mark;
  }

  /** Whether the topology with that config runs this entry's jars. */
  public boolean hasJarsOf(Map<String, Object> conf) throws IOException {
    return hashOfFiles(program.jars()).equals(Change.markIn(conf).get("jars"));
  }

  /** {@code flags} are for {@code gale jar}, and {@code moreArgs} for the main. */
  public void submit(GaleCluster gale, List<String> flags, List<String> moreArgs)
      throws IOException, InterruptedException {
    run(gale, "jar", flags, moreArgs);
  }

  void upgrade(GaleCluster gale) throws IOException, InterruptedException {
    run(gale, "upgrade", List.of(name), List.of());
  }

  private void run(GaleCluster gale, String command, List<String> first, List<String> moreArgs)
      throws IOException, InterruptedException {
    Path file = Files.createTempFile("overrides-of-", ".yaml");
    try {
      Files.writeString(file, new Yaml().dump(allOverrides()));
      List<String> line = new ArrayList<>(first);
      line.addAll(List.of(program.jars().get(0).toString(), program.main()));
      line.addAll(List.of("--override", file.toString()));
      line.addAll(List.of("-c", GaleKeys.APPLIED + "=" + JSONValue.toJSONString(mark())));
      program.jars().stream()
          .skip(1)
          .forEach(jar -> line.addAll(List.of("--jars", jar.toString())));
      if (program.stormVersion() != null) {
        line.addAll(List.of("--storm-version", program.stormVersion()));
      }
      line.add("--");
      line.addAll(program.args());
      line.addAll(moreArgs);
      gale.run(command, line);
    } finally {
      Files.delete(file);
    }
  }

  private Map<String, Object> allOverrides() {
    Map<String, Object> all = new HashMap<>(overrides);
    if (workers != null) {
      all.put(Config.TOPOLOGY_WORKERS, workers);
    }
    if (!executors.isEmpty()) {
      Map<Object, Object> components = copyOf(all.get(ComponentSettings.KEY));
      executors.forEach(
          (component, count) -> {
            Map<Object, Object> own = copyOf(components.get(component));
            own.put(ComponentSettings.EXECUTORS, count);
            components.put(component, own);
          });
      all.put(ComponentSettings.KEY, components);
    }
    return all;
  }

  private static Map<Object, Object> copyOf(@Nullable Object map) {
    return map instanceof Map<?, ?> entries ? new HashMap<>(entries) : new HashMap<>();
  }

  private static String hashOfFiles(List<Path> files) throws IOException {
    Hasher all = Hashing.sha256().newHasher();
    for (Path file : files) {
      all.putBytes(MoreFiles.asByteSource(file).hash(Hashing.sha256()).asBytes());
    }
    return all.hash().toString();
  }

  private static String hashOf(Object value) {
    return Hashing.sha256().hashString(JSONValue.toJSONString(sorted(value)), UTF_8).toString();
  }

  /** The order of a file's lines is no change. */
  private static @Nullable Object sorted(@Nullable Object value) {
    if (value instanceof Map<?, ?> entries) {
      Map<String, @Nullable Object> byKey = new TreeMap<>();
      entries.forEach((key, inner) -> byKey.put(String.valueOf(key), sorted(inner)));
      return byKey;
    }
    return value instanceof List<?> items ? items.stream().map(Entry::sorted).toList() : value;
  }
}
