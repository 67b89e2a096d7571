package dev.gale.config;

import dev.gale.bridge.StormVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.utils.Utils;

/**
 * The defaults.yaml of older Storms, which the build takes from their jars. They go under today's:
 * but for the fall-back on Java serialization, a default that has changed since names or sizes a
 * part of Storm that works differently now. Thread-safe.
 */
public final class OldDefaults {
  private static final Map<String, Map<String, Object>> BY_LINE = new ConcurrentHashMap<>();

  private OldDefaults() {}

  /** A new map of {@code today}'s settings, as a jar of that Storm sees them by default. */
  public static Map<String, Object> seenBy(StormVersion version, Map<String, Object> today) {
    Map<String, Object> seen = new HashMap<>(of(version));
    seen.putAll(today);
    seen.put(
        Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, version.fallsBackOnJavaSerialization());
    return seen;
  }

  /** Those of the Storm that a config asks to be treated as. Empty if it names no old one. */
  public static Map<String, Object> askedBy(Map<String, Object> conf) {
    return OldSettings.versionIn(conf).map(OldDefaults::of).orElse(Map.of());
  }

  /**
   * A jar that submits all of {@code Utils.readStormConfig()} also has the defaults that came after
   * its Storm, as today's client classes need them. They must not beat the cluster's settings.
   */
  static void removeLaterOnes(StormVersion version, Map<String, Object> submitted) {
    if (of(version).isEmpty()) {
      return;
    }
    // As JSON, which is how the submitted values have travelled.
    Map<String, Object> later =
        new HashMap<>(Utils.parseJson(JSONValue.toJSONString(Utils.readDefaultConfig())));
    later.keySet().removeAll(of(version).keySet());
    if (submitted.keySet().containsAll(later.keySet())) {
      later.forEach(submitted::remove);
    }
  }

  /** Whether any older Storm had a default for it. */
  static boolean hasKey(String key) {
    return Stream.of("0.9", "0.10", "1", "2")
        .anyMatch(line -> BY_LINE.computeIfAbsent(line, OldDefaults::read).containsKey(key));
  }

  private static Map<String, Object> of(StormVersion version) {
    if (!version.isBefore(2, 6)) {
      return Map.of();
    }
    String line =
        switch (version.major()) {
          case 0 -> version.isBefore(0, 10) ? "0.9" : "0.10";
          case 1 -> "1";
          default -> "2";
        };
    return BY_LINE.computeIfAbsent(line, OldDefaults::read);
  }

  /** Not through Utils, which comes here while it is being initialised. */
  private static Map<String, Object> read(String line) {
    String name = "storm-" + line + "/defaults.yaml";
    try (InputStream file =
        Objects.requireNonNull(OldDefaults.class.getResourceAsStream(name), name)) {
      Map<String, Object> defaults = new Yaml().load(file);
      defaults.replaceAll(
          (key, value) -> value instanceof String text ? OldSettings.inNewPackage(text) : value);
      return Collections.unmodifiableMap(defaults);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
