package dev.gale.nimbus.admission;

import dev.gale.config.GaleKeys;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/**
 * What a submit asks for about earlier state. The flags travel as settings, since only those get
 * through the user's main.
 *
 * @param upgrades the running topology that it replaces
 * @param id the one that it had on Storm
 * @param listedAs its name in the file that {@code gale apply} follows
 */
public record StateRequest(
    @Nullable String savepoint,
    Set<String> dropped,
    @Nullable String upgrades,
    @Nullable Duration drain,
    boolean startsEmpty,
    @Nullable String id,
    @Nullable String listedAs) {
  /** Settings of the wrong type are left for the admission to refuse. */
  public static StateRequest in(Map<String, Object> clusterConf, @Nullable String jsonConf) {
    Map<Object, Object> conf = new HashMap<>(clusterConf);
    if (jsonConf != null && JSONValue.parse(jsonConf) instanceof Map<?, ?> submitted) {
      conf.putAll(submitted);
    }
    return new StateRequest(
        conf.get(GaleKeys.FROM_SAVEPOINT) instanceof String path ? path : null,
        ConfigAssembly.entriesOf(conf.get(GaleKeys.DROP_STATE)).stream()
            .map(String::valueOf)
            .collect(Collectors.toSet()),
        conf.get(GaleKeys.UPGRADE) instanceof String name ? name : null,
        conf.get(GaleKeys.UPGRADE_WAIT) instanceof Number seconds
            ? Duration.ofSeconds(seconds.longValue())
            : null,
        Boolean.TRUE.equals(conf.get(GaleKeys.START_EMPTY)),
        conf.get(GaleKeys.TOPOLOGY_ID) instanceof String id ? id : null,
        conf.get(GaleKeys.APPLIED) instanceof Map<?, ?> applied
                && applied.get("name") instanceof String listed
            ? listed
            : null);
  }
}
