package dev.gale.profile;

import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.plan.Chains;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.shade.org.yaml.snakeyaml.LoaderOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.shade.org.yaml.snakeyaml.constructor.SafeConstructor;

/** The changes that settings can make, gathered into an override file. */
public final class Advice {
  private static final String HEADER =
      "# Advice of 'gale profile'. Give this file to --override.\n";

  private final Map<String, Object> settings = new TreeMap<>();
  private final Map<String, Map<String, Object>> components = new TreeMap<>();
  private final Chains chains;

  Advice(Chains chains) {
    this.chains = chains;
  }

  void set(String key, Object value) {
    settings.put(key, value);
  }

  /** It leaves any chain, whose members must have as many executors as each other. */
  void executors(Component component, int count) {
    atLeast(component, ComponentSettings.EXECUTORS, count);
    chains.leaderOf(component.id()).ifPresent(leader -> chain(component.id(), false));
    chains.followerOf(component.id()).ifPresent(follower -> chain(follower, false));
  }

  void chain(String bolt, boolean isChained) {
    settingsOf(bolt).put(GaleKeys.CHAIN, isChained);
  }

  void maxPending(Component spout, int count) {
    atLeast(spout, Config.TOPOLOGY_MAX_SPOUT_PENDING, count);
  }

  private void atLeast(Component component, String key, int count) {
    settingsOf(component.id())
        .merge(key, count, (earlier, later) -> Math.max((int) earlier, (int) later));
  }

  private Map<String, Object> settingsOf(String component) {
    return components.computeIfAbsent(component, id -> new TreeMap<>());
  }

  String toYaml() {
    Map<String, Object> all = new LinkedHashMap<>(settings);
    if (!components.isEmpty()) {
      all.put(ComponentSettings.KEY, components);
    }
    return OverrideFile.textOf(HEADER, all);
  }

  /**
   * Writes a profile's advice.
   *
   * @return whether there was a setting to change
   */
  public static boolean write(Profile profile, Path file) throws IOException {
    Map<String, Object> advised =
        new Yaml(new SafeConstructor(new LoaderOptions())).load(profile.override());
    OverrideFile.write(HEADER, advised == null ? Map.of() : advised, file);
    return advised != null;
  }
}
