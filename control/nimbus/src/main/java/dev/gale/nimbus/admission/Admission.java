package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.config.OldSettings;
import dev.gale.config.Origins;
import dev.gale.config.Settings;
import dev.gale.drpc.DrpcSpouts;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.TSerializer;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;
import org.jspecify.annotations.Nullable;

/** Turns what was submitted into a plan, or refuses it without asking the cluster. */
public record Admission(
    ConfigAssembly assembly, ZooKeeperChoice zooKeeper, Consumer<String> warnings) {
  public Plan admit(String id, String name, String jsonConf, StormTopology topology)
      throws InvalidTopologyException {
    try {
      Utils.validateTopologyName(name);
      checkStructure(topology);
      Map<String, Object> submitted = OldSettings.translated(parse("Its config", jsonConf));
      ConfigAssembly layers = assembly.withOverridesFrom(submitted).withOldDefaultsFor(submitted);
      submitted.remove(ConfigAssembly.OVERRIDES);
      checkSettings(layers, submitted, topology);
      Map<String, Object> asSubmitted = new HashMap<>(submitted);
      Map<String, Object> itsZooKeeper =
          zooKeeper.settingsFor(Utils.merge(submitted, layers.overrides()), topology);
      // A LocalCluster has the -c options in its own config.
      OldSettings.versionIn(Utils.merge(layers.clusterConf(), submitted))
          .ifPresent(version -> OldSettings.behaveAs(version, submitted));
      submitted.putAll(itsZooKeeper);
      Submission submission = layers.assemble(id, name, submitted, topology);
      Origins.noteLayers(submission.conf(), layers.clusterConf(), asSubmitted, layers.overrides());
      DrpcSpouts.of(topology).requireServers(submission.conf());
      return Plan.of(submission);
    } catch (InvalidTopologyException | RefusedException | IllegalArgumentException e) {
      throw refusal("run", name, e);
    }
  }

  static Map<String, Object> parse(String what, @Nullable String json) {
    if (json == null || !(JSONValue.parse(json) instanceof Map)) {
      throw new RefusedException(what + " is not a JSON object.");
    }
    return new HashMap<>(Utils.parseJson(json));
  }

  private static void checkStructure(StormTopology topology) throws InvalidTopologyException {
    if (topology.get_spouts_size() == 0) {
      throw new WrappedInvalidTopologyException("It has no spout");
    }
    if (topology.get_state_spouts_size() > 0) {
      throw new WrappedInvalidTopologyException("It has a state spout, which Storm cannot run");
    }
    try {
      new TSerializer().serialize(topology);
    } catch (TException e) {
      throw new WrappedInvalidTopologyException("A part of it is missing: " + e.getMessage());
    }
    for (var component : StormCommon.allComponents(topology).entrySet()) {
      String json = StormCommon.getComponentCommon(component.getValue()).get_json_conf();
      if (json != null) {
        parse("The config of '" + component.getKey() + "'", json);
      }
    }
    StormCommon.validateBasic(topology);
  }

  private void checkSettings(
      ConfigAssembly layers, Map<String, Object> submitted, StormTopology topology) {
    Map<String, Object> clusterConf = new HashMap<>(layers.clusterConf());
    clusterConf.remove(Config.NIMBUS_THRIFT_PORT); // It may be 0, which Storm's check refuses.
    clusterConf.keySet().removeAll(submitted.keySet()); // Those values are not in force.
    Settings.of("The cluster's config", clusterConf).checkTypes();
    Settings overrides = Settings.of("The overrides", layers.overrides());
    overrides.checkTypes();
    overrides.refuseMisspellings();

    List<Settings> fromJar = new ArrayList<>();
    fromJar.add(notOverridden(layers, Settings.SUBMITTED, submitted));
    ConfigAssembly.componentConfs(topology)
        .forEach((id, own) -> fromJar.add(notOverridden(layers, "Component '" + id + "'", own)));
    fromJar.forEach(Settings::checkTypes);
    fromJar.forEach(settings -> settings.misspellings().forEach(warnings));
  }

  private static Settings notOverridden(
      ConfigAssembly layers, String source, Map<String, Object> values) {
    Map<String, Object> inForce = Utils.merge(values, Map.of());
    inForce.keySet().removeAll(layers.overrides().keySet());
    return Settings.of(source, inForce);
  }

  /** {@code action} is a verb, such as "run". */
  public static InvalidTopologyException refusal(String action, String name, Exception cause) {
    String reason =
        cause instanceof InvalidTopologyException invalid
            ? invalid.get_msg() + ". Correct how the topology is built."
            : cause.getMessage();
    var refusal =
        new WrappedInvalidTopologyException(
            "Cannot %s topology '%s'. %s".formatted(action, name, reason));
    refusal.initCause(cause);
    return refusal;
  }
}
