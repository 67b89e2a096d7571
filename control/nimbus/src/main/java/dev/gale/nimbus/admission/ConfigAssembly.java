package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.config.OldDefaults;
import dev.gale.config.OldSettings;
import dev.gale.plan.Submission;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Merges the layers of config into what a topology runs with, and adds what Nimbus adds. */
public record ConfigAssembly(Map<String, Object> clusterConf, Map<String, Object> overrides) {
  /** Under this key a submitted config carries the overrides of the operator who submits it. */
  static final String OVERRIDES = "gale.overrides";

  private static final String TICKS = Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS;

  /** Adds the submitter's overrides below this process's own. */
  ConfigAssembly withOverridesFrom(Map<String, Object> submitted) {
    Map<String, Object> all = new HashMap<>();
    Object recorded = submitted.get(OVERRIDES);
    if (recorded instanceof Map<?, ?> entries) {
      entries.forEach((key, value) -> all.put(String.valueOf(key), value));
    } else if (recorded != null) {
      throw new RefusedException(OVERRIDES + " must be a map of settings.");
    }
    all.putAll(overrides);
    return new ConfigAssembly(clusterConf, all);
  }

  /** Adds the defaults that only an old jar's own Storm had. */
  ConfigAssembly withOldDefaultsFor(Map<String, Object> submitted) {
    return new ConfigAssembly(Utils.merge(OldDefaults.askedBy(submitted), clusterConf), overrides);
  }

  Submission assemble(String id, String name, Map<String, Object> submitted, StormTopology user) {
    Map<String, Object> conf = new HashMap<>(clusterConf);
    conf.keySet().removeIf(ConfigAssembly::staysWithNimbus);
    conf.putAll(submitted);
    StormTopology topology = user.deepCopy();
    Map<String, Map<String, Object>> components = componentConfs(topology);

    // Bolts that never asked for ticks may not survive one, so an override only changes the rate
    // of those that did.
    boolean onlySomeBoltsTick =
        conf.get(TICKS) == null && components.values().stream().anyMatch(c -> c.get(TICKS) != null);
    conf.putAll(overrides);
    if (onlySomeBoltsTick) {
      conf.remove(TICKS);
    }
    Map<String, Map<String, Object>> tuned =
        ComponentSettings.of(conf.get(ComponentSettings.KEY), name, components.keySet());
    // They say where it runs, not how.
    conf.keySet().removeIf(key -> key.startsWith("gale.") && !GaleKeys.TOPOLOGYS.contains(key));
    mergeKryoSettings(conf, components.values());
    addNimbusSettings(conf, id, name);

    components.forEach(
        (component, own) -> {
          ComponentCommon common = Utils.getComponentCommon(topology, component);
          own.replaceAll(overrides::getOrDefault);
          own.put(Config.TOPOLOGY_TASKS, taskCount(Utils.merge(conf, own), common));
          tuned
              .getOrDefault(component, Map.of())
              .forEach(
                  (key, value) -> {
                    if (key.equals(ComponentSettings.EXECUTORS)
                        || key.equals(ComponentSettings.TASKS)) {
                      int count = (Integer) value;
                      own.put(
                          Config.TOPOLOGY_TASKS,
                          tasksFor(count, key, component, Utils.merge(conf, own)));
                      if (key.equals(ComponentSettings.EXECUTORS)) {
                        common.set_parallelism_hint(count);
                      }
                    } else {
                      own.put(key, value);
                    }
                  });
          common.set_json_conf(JSONValue.toJSONString(own));
        });
    return new Submission(conf, topology);
  }

  /** Whether a setting of the cluster's is no business of its topologies. */
  static boolean staysWithNimbus(String key) {
    return key.startsWith("nimbus.thrift.tls.server.")
        || (key.startsWith("gale.")
            && !GaleKeys.TOPOLOGYS.contains(key)
            && !key.equals(ComponentSettings.KEY));
  }

  /** Each component's own settings, by its id. */
  public static Map<String, Map<String, Object>> componentConfs(StormTopology topology) {
    Map<String, Map<String, Object>> confs = new TreeMap<>();
    StormCommon.allComponents(topology)
        .forEach(
            (id, component) ->
                confs.put(id, OldSettings.translated(StormCommon.componentConf(component))));
    return confs;
  }

  private static int taskCount(Map<String, Object> conf, ComponentCommon common) {
    int wanted =
        ObjectReader.getInt(conf.get(Config.TOPOLOGY_TASKS), Thrift.getParallelismHint(common));
    return Math.min(
        wanted, ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), wanted));
  }

  /** Tasks are added if executors need them, but never taken away, as state is filed under them. */
  private static int tasksFor(int count, String what, String component, Map<String, Object> conf) {
    int cap = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), count);
    if (count > cap) {
      throw new RefusedException(
          "%s gives '%s' %d %s, but its %s is %d. Ask for fewer, or override that too."
              .formatted(
                  ComponentSettings.KEY,
                  component,
                  count,
                  what,
                  Config.TOPOLOGY_MAX_TASK_PARALLELISM,
                  cap));
    }
    return Math.max(count, ObjectReader.getInt(conf.get(Config.TOPOLOGY_TASKS)));
  }

  /** Sender and receiver must agree, so what one component registers holds for all. */
  static void mergeKryoSettings(
      Map<String, Object> conf, Collection<Map<String, Object>> components) {
    List<Map<String, Object>> layers = new ArrayList<>(components);
    layers.add(conf);
    Map<Object, @Nullable Object> serializers = new HashMap<>();
    Set<Object> decorators = new LinkedHashSet<>();
    for (Map<String, Object> layer : layers) {
      for (Object entry : entriesOf(layer.get(Config.TOPOLOGY_KRYO_REGISTER))) {
        if (entry instanceof Map<?, ?> withSerializers) {
          serializers.putAll(withSerializers);
        } else {
          serializers.put(entry, null);
        }
      }
      decorators.addAll(entriesOf(layer.get(Config.TOPOLOGY_KRYO_DECORATORS)));
    }
    conf.put(Config.TOPOLOGY_KRYO_REGISTER, serializers);
    conf.put(Config.TOPOLOGY_KRYO_DECORATORS, new ArrayList<>(decorators));
  }

  private void addNimbusSettings(Map<String, Object> conf, String id, String name) {
    conf.put(Config.STORM_ID, id);
    conf.put(Config.TOPOLOGY_NAME, name);
    addSubmitter(conf);
    // StormSubmitter always sends these. They switch Trident to ACLs that only a secured ZooKeeper
    // can serve.
    if (!Utils.isZkAuthenticationConfiguredStormServer(clusterConf)) {
      conf.remove(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME);
      conf.remove(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD);
    }
    addMetricsReporters(conf);
  }

  /** Storm's authorizers let in those who are listed under {@code topology.users}. */
  private void addSubmitter(Map<String, Object> conf) {
    Principal principal = ReqContext.context().principal();
    if (principal == null) {
      conf.put(Config.TOPOLOGY_SUBMITTER_USER, System.getProperty("user.name"));
      conf.put(Config.TOPOLOGY_SUBMITTER_PRINCIPAL, "");
      return;
    }
    String user = ClientAuthUtils.getPrincipalToLocalPlugin(clusterConf).toLocal(principal);
    conf.put(Config.TOPOLOGY_SUBMITTER_USER, user);
    conf.put(Config.TOPOLOGY_SUBMITTER_PRINCIPAL, principal.getName());
    Set<Object> users = new LinkedHashSet<>(entriesOf(conf.get(Config.TOPOLOGY_USERS)));
    users.add(user);
    users.add(principal.getName());
    conf.put(Config.TOPOLOGY_USERS, new ArrayList<>(users));
  }

  @SuppressWarnings("removal") // Existing storm.yaml files still use the old key.
  private void addMetricsReporters(Map<String, Object> conf) {
    Object own =
        conf.getOrDefault(
            Config.TOPOLOGY_METRICS_REPORTERS, conf.get(Config.STORM_METRICS_REPORTERS));
    List<Object> reporters = new ArrayList<>(entriesOf(own));
    reporters.addAll(entriesOf(clusterConf.get(Config.STORM_TOPOLOGY_METRICS_SYSTEM_REPORTERS)));
    if (!reporters.isEmpty()) {
      conf.put(Config.TOPOLOGY_METRICS_REPORTERS, reporters);
    }
  }

  /** A setting that may be absent, one value or a list, as a list. */
  static List<?> entriesOf(@Nullable Object setting) {
    if (setting instanceof Collection<?> entries) {
      return entries.stream().filter(Objects::nonNull).toList();
    }
    return setting == null ? List.of() : List.of(setting);
  }
}
