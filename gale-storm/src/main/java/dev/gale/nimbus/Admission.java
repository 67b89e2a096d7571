package dev.gale.nimbus;

import dev.gale.bridge.RefusedException;
import dev.gale.config.Settings;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;

/** Turns what was submitted into a plan, or refuses it before anything has started. */
record Admission(ConfigAssembly assembly, Consumer<String> warnings) {
  static final String NO_BLOBS =
      "Gale has no blob store, so it cannot honour topology.blobstore.map. Put the files in the"
          + " topology's jar or on a path that it reads, and remove the setting.";

  /** These set up a worker's own JVM, and here workers share one. */
  private static final List<String> JVM_KEYS =
      List.of(
          Config.TOPOLOGY_WORKER_CHILDOPTS,
          Config.TOPOLOGY_WORKER_GC_CHILDOPTS,
          Config.TOPOLOGY_ENVIRONMENT,
          Config.TOPOLOGY_CLASSPATH);

  Plan admit(String id, String name, String jsonConf, StormTopology topology)
      throws InvalidTopologyException {
    try {
      Utils.validateTopologyName(name);
      checkStructure(topology);
      if (!(JSONValue.parse(jsonConf) instanceof Map)) {
        throw new RefusedException("Its config is not a JSON object.");
      }
      Map<String, Object> submitted = Utils.parseJson(jsonConf);
      checkSettings(submitted, topology);
      Submission submission = assembly.assemble(id, name, submitted, topology);
      checkSupported(submission);
      NamedClasses.check(submission);
      return Plan.of(submission);
    } catch (InvalidTopologyException e) {
      throw refusal(name, e.get_msg() + ". Correct how the topology is built.", e);
    } catch (RefusedException | IllegalArgumentException e) {
      throw refusal(name, String.valueOf(e.getMessage()), e);
    }
  }

  private static void checkStructure(StormTopology topology) throws InvalidTopologyException {
    if (topology.get_spouts_size() == 0) {
      throw new WrappedInvalidTopologyException("It has no spout");
    }
    if (topology.get_state_spouts_size() > 0) {
      throw new WrappedInvalidTopologyException("It has a state spout, which Storm cannot run");
    }
    StormCommon.validateBasic(topology);
  }

  private void checkSettings(Map<String, Object> submitted, StormTopology topology) {
    Settings.of("The cluster's config", assembly.clusterConf()).checkTypes();
    Settings overrides = Settings.of("The overrides", assembly.overrides());
    overrides.checkTypes();
    overrides.refuseMisspellings();

    List<Settings> fromJar = new ArrayList<>();
    fromJar.add(notOverridden(Settings.SUBMITTED, submitted));
    ConfigAssembly.componentConfs(topology)
        .forEach((id, own) -> fromJar.add(notOverridden("Component '" + id + "'", own)));
    fromJar.forEach(Settings::checkTypes);
    fromJar.forEach(settings -> settings.misspellings().forEach(warnings));
  }

  private Settings notOverridden(String source, Map<String, Object> values) {
    Map<String, Object> inForce = Utils.merge(values, Map.of());
    inForce.keySet().removeAll(assembly.overrides().keySet());
    return Settings.of(source, inForce);
  }

  private void checkSupported(Submission submission) {
    Map<String, Object> conf = submission.conf();
    if (isSet(conf, Config.TOPOLOGY_BLOBSTORE_MAP)) {
      throw new RefusedException(NO_BLOBS);
    }
    StormTopology topology = submission.topology();
    if (topology.get_dependency_jars_size() + topology.get_dependency_artifacts_size() > 0) {
      throw new RefusedException(
          "It depends on jars in a blob store, and Gale has none. Pass them with --jars.");
    }
    List<String> ignored = JVM_KEYS.stream().filter(key -> isSet(conf, key)).toList();
    if (!ignored.isEmpty()) {
      warnings.accept(
          String.join(", ", ignored)
              + ": no effect, as workers run in this JVM. Use GALE_JAVA_OPTS, environment"
              + " variables or --jars instead.");
    }
  }

  private static boolean isSet(Map<String, Object> conf, String key) {
    Object value = conf.get(key);
    return value != null && !List.of("", List.of(), Map.of()).contains(value);
  }

  private static InvalidTopologyException refusal(String name, String reason, Exception cause) {
    var refusal =
        new WrappedInvalidTopologyException("Cannot run topology '" + name + "'. " + reason);
    refusal.initCause(cause);
    return refusal;
  }
}
