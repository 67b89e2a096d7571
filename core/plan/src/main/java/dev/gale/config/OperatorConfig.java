package dev.gale.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.net.minidev.json.parser.ParseException;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The layers of config that come from the operator rather than the jar, read and checked.
 *
 * @param localCluster empty unless that cluster is the one in use; without the way to its server if
 *     the target is its Flink
 */
public record OperatorConfig(
    Settings localCluster, Settings stormYaml, Settings options, Settings overrides) {
  static final String FILE_PROPERTY = "storm.conf.file";

  private static final Pattern ZOOKEEPER =
      Pattern.compile("(storm|transactional)\\.zookeeper\\.(servers|port)");

  /** Throws {@link RefusedException} for the first layer that is at fault. */
  public static OperatorConfig read(ConfigSources sources, Consumer<String> warnings) {
    Settings stormYaml = readFile(sources.stormYaml());
    Settings options = parseOptions(sources.options());
    Settings overrides = readFile(sources.override());
    stormYaml.checkTypes();
    // A storm.yaml is shared by many topologies, so a stray key there should not stop this one.
    stormYaml.misspellings().forEach(warnings);
    for (Settings typed : List.of(options, overrides)) {
      typed.checkTypes();
      typed.refuseMisspellings();
      typed.misspellings().forEach(warnings);
    }
    TargetSettings target = new TargetSettings(List.of(stormYaml, options, overrides));
    if (sources.isStormsOwn() && target.choice().kind() == TargetKind.EMBEDDED) {
      stormYaml = withoutZooKeeper(stormYaml, warnings);
    }
    Settings localCluster =
        target.choice().kind() == TargetKind.CLUSTER_DIRECT
            ? drpcPartOf(readFile(sources.localCluster()))
            : readFile(
                target.leaveRoomForLocalCluster(() -> readFile(sources.localCluster()))
                    ? sources.localCluster()
                    : null);
    localCluster.checkTypes();
    return new OperatorConfig(localCluster, stormYaml, options, overrides);
  }

  /** A trial must not move production's offsets. Under {@code storm local} it does not. */
  private static Settings withoutZooKeeper(Settings settings, Consumer<String> warnings) {
    Map<String, Object> values = new LinkedHashMap<>(settings.values());
    List<String> keys = values.keySet().stream().filter(ZOOKEEPER.asMatchPredicate()).toList();
    if (!keys.isEmpty()) {
      warnings.accept(
          settings.sourceOf().apply(keys.get(0))
              + ": an embedded run leaves that ZooKeeper alone. To use it, give --local-zookeeper"
              + " or --config.");
    }
    keys.forEach(values::remove);
    return new Settings(values, settings.sourceOf());
  }

  private static Settings drpcPartOf(Settings settings) {
    Map<String, Object> values = new LinkedHashMap<>(settings.values());
    values.keySet().removeIf(key -> !key.startsWith("drpc."));
    return new Settings(values, settings.sourceOf());
  }

  /** For a server, whose own ports are not those of the cluster on this machine. */
  public OperatorConfig withoutLocalCluster() {
    return new OperatorConfig(readFile(null), stormYaml, options, overrides);
  }

  public SettingSources sources() {
    return new SettingSources(stormYaml, options, overrides, "");
  }

  public TargetChoice target() {
    return new TargetSettings(List.of(localCluster, stormYaml, options, overrides)).choice();
  }

  /** False too if a higher layer has named another server on this machine. */
  public boolean usesLocalCluster() {
    Object port = localCluster.values().get(Config.NIMBUS_THRIFT_PORT);
    return port != null
        && port.equals(
            merge(localCluster, stormYaml, options, overrides).get(Config.NIMBUS_THRIFT_PORT));
  }

  /** Every layer, on top of defaults.yaml. */
  public Map<String, Object> all() {
    return merge(Utils.readDefaultConfig(), merge(localCluster, stormYaml, options, overrides));
  }

  /** What every topology's config starts from: defaults.yaml and storm.yaml. */
  public Map<String, Object> clusterConf() {
    return merge(Utils.readDefaultConfig(), forStorm(stormYaml));
  }

  /** The layers without the settings that choose a target, whose Flink options may be secret. */
  public static Map<String, Object> forStorm(Settings... layers) {
    Map<String, Object> values = merge(layers);
    GaleKeys.OPERATORS.forEach(values::remove);
    return values;
  }

  /**
   * Makes {@code Utils.readStormConfig()} and StormSubmitter see these layers in this JVM.
   *
   * @param scratch a private folder, as settings may be secret
   */
  public void publishToStorm(Path scratch) throws IOException {
    Path file = scratch.resolve("storm.yaml");
    Files.writeString(file, asciiYaml(forStorm(localCluster, stormYaml, overrides)));
    System.setProperty(FILE_PROPERTY, file.toAbsolutePath().toString());
    publishOptions(submittedOptions());
  }

  /** Has StormSubmitter also send the overrides apart, for a Nimbus in another process. */
  public void publishOverridesForServer() {
    if (!forStorm(overrides).isEmpty()) {
      publishOptions(merge(submittedOptions(), Map.of(GaleKeys.OVERRIDES, forStorm(overrides))));
    }
  }

  private Map<String, Object> submittedOptions() {
    // StormSubmitter checks the config before Nimbus sees it, so overrides must be in it by then.
    // But Nimbus must still be able to tell whether the whole topology asked for ticks.
    Map<String, Object> submitted = forStorm(options, overrides);
    if (!options.values().containsKey(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS)) {
      submitted.remove(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS);
    }
    return submitted;
  }

  private static void publishOptions(Map<String, Object> options) {
    System.setProperty(
        "storm.options",
        options.entrySet().stream()
            .map(option -> option.getKey() + "=" + JSONValue.toJSONString(option.getValue()))
            .map(option -> URLEncoder.encode(option, UTF_8))
            .collect(joining(",")));
  }

  /** Storm reads its file in the platform's charset, whatever that is. */
  static String asciiYaml(Map<String, Object> values) {
    DumperOptions ascii = new DumperOptions();
    ascii.setAllowUnicode(false);
    ascii.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return new Yaml(ascii).dump(values);
  }

  private static Settings readFile(@Nullable Path file) {
    if (file == null) {
      return Settings.of("No file", Map.of());
    }
    Settings written = ConfigFile.read(file);
    return new Settings(OldSettings.translated(written.values()), written.sourceOf());
  }

  private static Settings parseOptions(List<String> options) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String option : options) {
      String[] keyAndValue = option.split("=", 2);
      if (keyAndValue.length < 2 || keyAndValue[0].isBlank()) {
        throw new RefusedException(
            "-c %s: expected key=value. To pass -c to your main, put it after --."
                .formatted(keyAndValue[0]));
      }
      values.put(keyAndValue[0].strip(), jsonOrText(keyAndValue[1]));
    }
    return Settings.of("Option -c", OldSettings.translated(values));
  }

  private static Object jsonOrText(String value) {
    try {
      return JSONValue.parseWithException(value);
    } catch (ParseException notJson) {
      return value;
    }
  }

  private static Map<String, Object> merge(Settings... layers) {
    Map<String, Object> merged = new LinkedHashMap<>();
    for (Settings layer : layers) {
      merged.putAll(layer.values());
    }
    return merged;
  }

  /** Not {@code Utils.merge}: Utils reads the config once, when it is first used. */
  private static Map<String, Object> merge(Map<String, Object> lower, Map<String, Object> higher) {
    Map<String, Object> merged = new LinkedHashMap<>(lower);
    merged.putAll(higher);
    return merged;
  }
}
