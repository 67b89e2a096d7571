package dev.gale.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a refusal the file and line of each setting that it names, so that the code which refuses
 * need not know them.
 *
 * @param machine follows each place, if the reader of the refusal may be on another machine
 */
public record SettingSources(
    Settings stormYaml, Settings options, Settings overrides, String machine) {
  private static final Settings EMPTY = Settings.of("No file", Map.of());
  private static final Pattern KEY = Pattern.compile("[\\w-]++(\\.[\\w-]++)++");

  public static final SettingSources NONE = new SettingSources(EMPTY, EMPTY, EMPTY, "");

  public SettingSources onServer() {
    return new SettingSources(stormYaml, options, overrides, ", on the server");
  }

  public String addTo(String refusal) {
    return addTo(refusal, Map.of());
  }

  /** {@code jsonConf} is what a topology has submitted, which beats storm.yaml. */
  public String addTo(String refusal, @Nullable String jsonConf) {
    return addTo(refusal, parse(jsonConf));
  }

  private String addTo(String refusal, Map<?, ?> submitted) {
    StringBuilder all = new StringBuilder(refusal);
    KEY.matcher(refusal)
        .results()
        .map(MatchResult::group)
        .distinct()
        .filter(key -> !refusal.contains(key + " is set in "))
        .forEach(
            key ->
                placeOf(key, submitted)
                    .filter(place -> !refusal.contains(place))
                    .ifPresent(
                        place ->
                            all.append(all.toString().matches("(?s).*[.?]") ? " " : ". ")
                                .append("%s is set in %s%s.".formatted(key, place, machine))));
    return all.toString();
  }

  /** Of a client's storm.yaml, a server sees only what main has copied into the config. */
  public String addToServers(String refusal, @Nullable String jsonConf) {
    Map<?, ?> submitted = parse(jsonConf);
    Map<String, Object> copied = new HashMap<>(stormYaml.values());
    copied.keySet().retainAll(submitted.keySet());
    Settings seen = new Settings(copied, stormYaml.sourceOf());
    return new SettingSources(seen, options, overrides, machine).addTo(refusal, submitted);
  }

  /** The refusal may be of this very text. */
  private static Map<?, ?> parse(@Nullable String jsonConf) {
    return jsonConf != null && JSONValue.parse(jsonConf) instanceof Map<?, ?> conf
        ? conf
        : Map.of();
  }

  private Optional<String> placeOf(String key, Map<?, ?> submitted) {
    Optional<String> overridden = placeIn(overrides, key);
    if (overridden.isPresent()) {
      return overridden;
    }
    boolean isBeaten =
        placeIn(options, key).isPresent()
            || (submitted.containsKey(key)
                && !JSONValue.toJSONString(submitted.get(key))
                    .equals(JSONValue.toJSONString(stormYaml.values().get(key))));
    return isBeaten ? Optional.empty() : placeIn(stormYaml, key);
  }

  private static Optional<String> placeIn(Settings layer, String key) {
    if (layer.values().containsKey(key)) {
      return Optional.of(layer.sourceOf().apply(key));
    }
    return TargetSettings.flinkOptionsOf(layer).containsKey(key)
        ? Optional.of(layer.sourceOf().apply(GaleKeys.FLINK_OPTIONS))
        : Optional.empty();
  }
}
