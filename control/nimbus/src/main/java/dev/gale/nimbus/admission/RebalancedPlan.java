package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.config.OldDefaults;
import dev.gale.config.Origins;
import dev.gale.config.Settings;
import dev.gale.plan.FixedTasks;
import dev.gale.plan.Plan;
import dev.gale.plan.Shape;
import dev.gale.plan.Submission;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Applies a rebalance to a plan. Every task that state is filed under keeps its id. */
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

  private RebalancedPlan(Plan before) {
    conf = new HashMap<>(before.submission().conf());
    topology = before.submission().topology().deepCopy();
    components = ConfigAssembly.componentConfs(topology);
    COUNT_KEYS.forEach(
        (component, key) ->
            conf.putIfAbsent(
                key, Collections.frequency(before.taskToComponent().values(), component)));
  }

  /** {@code clusterConf} counts only if the options ask for {@link GaleKeys#RELOAD}. */
  public static Plan of(Plan before, RebalanceOptions options, Map<String, Object> clusterConf)
      throws InvalidTopologyException {
    RebalancedPlan next = new RebalancedPlan(before);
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

  /**
   * Unlike Storm's rebalance, it can change numbers of tasks. It must have the shape {@code from}.
   */
  public static Plan resized(Plan before, Shape from, Shape to) throws InvalidTopologyException {
    if (!Shape.of(before).equals(from)) {
      throw new RefusedException(Shape.HAS_CHANGED);
    }
    if (!to.sizes().keySet().equals(from.sizes().keySet())) {
      throw new RefusedException("The new shape has other spouts and bolts.");
    }
    RebalancedPlan next = new RebalancedPlan(before);
    FixedTasks fixed = new FixedTasks(before);
    to.sizes().forEach((id, size) -> next.resize(id, from.sizeOf(id), size, fixed));
    return Plan.of(new Submission(next.conf, next.topology));
  }

  private void resize(String component, Shape.Size from, Shape.Size to, FixedTasks fixed) {
    if (to.equals(from)) {
      return;
    }
    Map<String, Object> own = confOf(component);
    if (to.tasks() != from.tasks()) {
      Optional<String> reason = fixed.reasonFor(component);
      if (reason.isPresent()) {
        throw new RefusedException(
            "'%s' must keep its number of tasks: %s.".formatted(component, reason.get()));
      }
      Object cap = Utils.merge(conf, own).get(Config.TOPOLOGY_MAX_TASK_PARALLELISM);
      if (to.tasks() > ObjectReader.getInt(cap, Integer.MAX_VALUE)) {
        throw new RefusedException(
            "The %s of '%s' is %s."
                .formatted(Config.TOPOLOGY_MAX_TASK_PARALLELISM, component, cap));
      }
      own.put(Config.TOPOLOGY_TASKS, positive("tasks of '" + component + "'", to.tasks()));
    }
    if (to.maxPending() != from.maxPending()) {
      own.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, positive("pending tuples", to.maxPending()));
      // Or after an undone step, a rebalance of the topology's setting would pass this spout by.
      own.remove(
          Config.TOPOLOGY_MAX_SPOUT_PENDING,
          ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0));
    }
    if (to.chain() != null && !to.chain().equals(from.chain())) {
      own.put(GaleKeys.CHAIN, to.chain());
    }
    setExecutors(component, to.executors());
    Utils.getComponentCommon(topology, component).set_json_conf(JSONValue.toJSONString(own));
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
