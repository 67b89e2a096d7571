package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.config.OldDefaults;
import dev.gale.config.Origins;
import dev.gale.config.Settings;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Applies a rebalance's options to a plan. Every task keeps its id, which state is filed under. */
public final class RebalancedPlan {
  private static final Set<String> FIXED_KEYS =
      Set.of(
          Origins.KEY,
          Config.STORM_ID,
          Config.TOPOLOGY_NAME,
          Config.TOPOLOGY_SUBMITTER_USER,
          Config.TOPOLOGY_SUBMITTER_PRINCIPAL,
          Config.STORM_ZOOKEEPER_SUPERACL,
          Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME,
          Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD);

  /** Left unset, these components have a task for each worker. */
  private static final Map<String, String> COUNT_KEYS =
      Map.of(
          Acker.ACKER_COMPONENT_ID, Config.TOPOLOGY_ACKER_EXECUTORS,
          StormCommon.EVENTLOGGER_COMPONENT_ID, Config.TOPOLOGY_EVENTLOGGER_EXECUTORS);

  /** As on Storm, these are settled at the submit, whatever storm.yaml says later. */
  private static final Set<String> SHAPE_KEYS =
      Set.of(
          Config.TOPOLOGY_WORKERS,
          Config.TOPOLOGY_ACKER_EXECUTORS,
          Config.TOPOLOGY_EVENTLOGGER_EXECUTORS,
          Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
          Config.TOPOLOGY_MAX_TASK_PARALLELISM,
          Config.TOPOLOGY_TASKS,
          Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
          Config.TOPOLOGY_KRYO_REGISTER,
          Config.TOPOLOGY_KRYO_DECORATORS);

  /** In another place, a topology would find none of its state or progress. */
  private static final Pattern PLACE_OF_STATE =
      Pattern.compile(
          "(storm|transactional)\\.zookeeper\\.(servers|port|root)|topology\\.state\\.provider.*");

  private final Map<String, Object> conf;
  private final StormTopology topology;
  private final Map<String, Map<String, Object>> components;

  private RebalancedPlan(Submission before) {
    conf = new HashMap<>(before.conf());
    topology = before.topology().deepCopy();
    components = ConfigAssembly.componentConfs(topology);
  }

  /** {@code clusterConf} counts only if the options ask for {@link GaleKeys#RELOAD}. */
  public static Plan of(Plan before, RebalanceOptions options, Map<String, Object> clusterConf)
      throws InvalidTopologyException {
    RebalancedPlan next = new RebalancedPlan(before.submission());
    COUNT_KEYS.forEach(
        (component, key) ->
            next.conf.putIfAbsent(
                key, Collections.frequency(before.taskToComponent().values(), component)));
    if (options.is_set_topology_conf_overrides()) {
      var overrides = Admission.parse("The new config", options.get_topology_conf_overrides());
      if (overrides.remove(GaleKeys.RELOAD) != null) {
        next.reload(clusterConf);
      }
      next.override(overrides);
    }
    if (options.is_set_num_workers()) {
      next.conf.put(Config.TOPOLOGY_WORKERS, positive("workers", options.get_num_workers()));
      Origins.noteRebalance(next.conf, List.of(Config.TOPOLOGY_WORKERS));
    }
    if (options.is_set_num_executors()) {
      options.get_num_executors().forEach(next::setExecutors);
    }
    if (options.is_set_topology_resources_overrides()) {
      options.get_topology_resources_overrides().forEach(next::setResources);
    }
    Plan plan = Plan.of(new Submission(next.conf, next.topology));
    if (!plan.taskToComponent().equals(before.taskToComponent())) {
      throw new RefusedException(
          "The new config changes the number of ackers, event loggers or metrics consumers, and so"
              + " the ids of other tasks. Kill the topology and submit it again instead.");
    }
    return plan;
  }

  /** Whether {@code next}, which {@code options} led to, runs in any way differently. */
  public static boolean changes(Plan before, Plan next, RebalanceOptions options) {
    return options.is_set_topology_conf_overrides()
        || options.is_set_topology_resources_overrides()
        || next.workers() != before.workers()
        || !next.executors().equals(before.executors());
  }

  /**
   * Takes anew each value that had come from the cluster's config, and those that it has gained.
   */
  private void reload(Map<String, Object> clusterConf) {
    Predicate<String> isClusters =
        key ->
            Origins.of(conf, key).isEmpty()
                && !SHAPE_KEYS.contains(key)
                && !PLACE_OF_STATE.matcher(key).matches()
                && !FIXED_KEYS.contains(key);
    Map<String, Object> fresh = Utils.merge(OldDefaults.askedBy(conf), clusterConf);
    fresh.keySet().removeIf(isClusters.negate().or(ConfigAssembly::staysWithNimbus));
    List.copyOf(conf.keySet()).stream().filter(isClusters).forEach(conf::remove);
    conf.putAll(fresh);
  }

  private void override(Map<String, Object> overrides) {
    Settings settings = Settings.of("The new config", overrides);
    settings.checkTypes();
    settings.refuseMisspellings();
    setMaxPending(overrides.remove(ComponentSettings.KEY));
    for (String key : overrides.keySet()) {
      if (FIXED_KEYS.contains(key) || key.startsWith("gale.")) {
        throw new RefusedException(key + " cannot change while a topology lives.");
      }
    }
    conf.putAll(overrides);
    Origins.noteRebalance(conf, overrides.keySet());
    ConfigAssembly.mergeKryoSettings(conf, components.values());
  }

  /** A spout's own limit beats the topology's, so it has to be changed in its place. */
  private void setMaxPending(@Nullable Object setting) {
    ComponentSettings.of(
            setting, String.valueOf(conf.get(Config.TOPOLOGY_NAME)), components.keySet())
        .forEach(
            (component, changes) -> {
              if (!Set.of(Config.TOPOLOGY_MAX_SPOUT_PENDING).containsAll(changes.keySet())) {
                throw new RefusedException(
                    "Of %s, a rebalance changes only %s. It takes executors with -e."
                        .formatted(ComponentSettings.KEY, Config.TOPOLOGY_MAX_SPOUT_PENDING));
              }
              Map<String, Object> own = confOf(component);
              own.putAll(changes);
              Utils.getComponentCommon(topology, component)
                  .set_json_conf(JSONValue.toJSONString(own));
            });
  }

  private void setExecutors(String component, int count) {
    positive("executors of '" + component + "'", count);
    if (component.equals(Acker.ACKER_COMPONENT_ID)) {

      return;
    }
    confOf(component);
    Utils.getComponentCommon(topology, component).set_parallelism_hint(count);
  }

  private void setResources(String component, Map<String, Double> amounts) {
    Map<String, Object> own = confOf(component);
    amounts.forEach((resource, amount) -> ResourceHints.set(own, resource, amount));
    Utils.getComponentCommon(topology, component).set_json_conf(JSONValue.toJSONString(own));
  }

  private Map<String, Object> confOf(String component) {
    Map<String, Object> own = components.get(component);
    if (own == null) {
      throw new RefusedException(
          "It has no spout or bolt '%s'. It has: %s."
              .formatted(component, String.join(", ", components.keySet())));
    }
    return own;
  }

  private static int positive(String what, int count) {
    if (count < 1) {
      throw new RefusedException(
          "The number of " + what + " must be 1 or more, not " + count + ".");
    }
    return count;
  }
}
