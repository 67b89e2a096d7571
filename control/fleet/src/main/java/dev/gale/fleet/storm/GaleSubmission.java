package dev.gale.fleet.storm;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.config.GaleKeys;
import dev.gale.config.OldDefaults;
import dev.gale.config.OldSettings;
import dev.gale.config.StormKeys;
import dev.gale.serialized.KafkaStarts;
import dev.gale.serialized.OldObjects;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A saved topology as Gale takes it. Its {@code main} stands in for the topology's own. */
public record GaleSubmission(SavedTopology saved) {
  public static final String INACTIVE = "inactive";

  private static final String STORMS_MASK = "*****";

  /** Those of Storm's settings that matter without its daemons. */
  private static final Pattern OF_WORKERS =
      Pattern.compile(
          "topology\\.(?!name$|gale\\.|submitter\\.|worker\\.nimbus\\.).*"
              + "|worker\\.((gc\\.)?childopts|heap\\.memory\\.mb)|java\\.library\\.path"
              + "|transactional\\.zookeeper\\..*|storm\\.zookeeper\\.(?!superACL).*"
              + "|drpc\\.(servers|port|invocations\\.(port|thrift\\.transport))"
              + "|storm\\.(metrics\\.reporters|thrift\\.transport)");

  /** Trident and storm-kafka have their offsets there, so Gale must not put in its own. */
  private static final List<String> ZOOKEEPER =
      List.of(Config.STORM_ZOOKEEPER_SERVERS, Config.STORM_ZOOKEEPER_PORT);

  /** Takes the folder, and then perhaps {@link #INACTIVE}. */
  public static void main(String[] args) throws IOException, TException {
    GaleSubmission submission = new GaleSubmission(SavedTopology.read(Path.of(args[0])));
    submission.requireUnmasked();
    StormSubmitter.submitTopology(
        submission.saved.name(),
        submission.conf(),
        submission.topology(),
        new SubmitOptions(
            List.of(args).contains(INACTIVE)
                ? TopologyInitialStatus.INACTIVE
                : TopologyInitialStatus.ACTIVE));
  }

  /**
   * From Storm 3.1 on, Nimbus hands out asterisks in place of secrets. Those that Gale would drop
   * count too if they are the topology's own, since it could not go back without them.
   */
  public void requireUnmasked() {
    List<String> masked =
        Utils.merge(conf(), saved.conf()).entrySet().stream()
            .filter(setting -> holdsMask(setting.getValue()))
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    if (!masked.isEmpty()) {
      throw new RefusedException(
          "Storm's Nimbus gives %s in place of the value of %s, so its config cannot be copied. Kill it on Storm, and submit it with 'gale jar'."
              .formatted(STORMS_MASK, String.join(", ", masked)));
    }
  }

  private static boolean holdsMask(@Nullable Object value) {
    if (value instanceof Map<?, ?> entries) {
      return holdsMask(entries.values());
    }
    return value instanceof Collection<?> entries
        ? entries.stream().anyMatch(GaleSubmission::holdsMask)
        : STORMS_MASK.equals(value);
  }

  /** Its dependencies go with the jar. */
  public StormTopology topology() {
    StormTopology topology = KafkaStarts.forSameId(OldObjects.translated(saved.topology()));
    topology.unset_dependency_jars();
    topology.unset_dependency_artifacts();
    return topology;
  }

  /**
   * What its workers saw, the cluster's storm.yaml included, as far as that still means anything.
   */
  public Map<String, Object> conf() {
    Map<String, Object> conf = new HashMap<>(Utils.merge(saved.clusterConf(), saved.conf()));
    Map<String, Object> today = Utils.readDefaultConfig();
    Map<String, Object> old = OldDefaults.askedBy(Map.of(StormVersion.SETTING, saved.storm()));
    Map<String, Object> defaults = old.isEmpty() ? today : old;
    conf.entrySet()
        .removeIf(
            setting -> {
              String key = setting.getKey();
              if (!StormKeys.isStorms(key) && !key.startsWith("topology.")) {
                return false;
              }
              Object value =
                  setting.getValue() instanceof String text
                      ? OldSettings.inNewPackage(text)
                      : setting.getValue();
              // Gale's storm.yaml must not change a default that the topology may rely on.
              boolean isPinned =
                  ZOOKEEPER.contains(key)
                      || (key.startsWith("topology.") && isSame(value, today.get(key)));
              return !OF_WORKERS.matcher(key).matches()
                  || (isSame(value, defaults.get(key)) && !isPinned);
            });
    conf.computeIfPresent(
        Config.TOPOLOGY_USERS,
        (key, users) ->
            users instanceof List<?> names
                ? names.stream().filter(Objects::nonNull).toList()
                : users);
    conf.put(GaleKeys.TOPOLOGY_ID, saved.id());
    if (saved.storm().needsSetting()) {
      conf.put(StormVersion.SETTING, saved.storm().toString());
    }
    if (saved.storm().readsJsonNumbersAsLong()) {
      // Its workers had the cluster's numbers from YAML, and only its own from JSON.
      conf.put(OldSettings.LONG_KEYS, saved.conf().keySet().stream().sorted().toList());
    }
    return conf;
  }

  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    return Objects.equals(
        JSONValue.parse(JSONValue.toJSONString(one)),
        JSONValue.parse(JSONValue.toJSONString(other)));
  }
}
