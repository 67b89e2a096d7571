package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.OldDefaults;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Settings that switch on work of Storm's daemons and transport, which do not run on Flink. */
public record DaemonFeatures(Map<String, Object> conf) {
  private static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();

  /** Without these a topology still gives the same results, and is as well guarded. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          String.join(
              "|",
              "topology\\.(isolate\\.machines|spread\\.components|logging\\.config|oci\\.image)",
              "topology\\.serialized\\.message\\.size\\.metrics",
              "topology\\.ras\\.(constraints|one\\..*)|topology\\.scheduler\\.(un)?favored\\.nodes",
              "nimbus\\.((slots|executors)\\.perTopology|topology\\.action\\.notifier\\..*)",
              "storm\\.(scheduler|messaging\\.transport|resource\\.isolation\\.plugin\\.enable)",
              "storm\\.(cluster\\.metrics\\.consumer\\.register|daemon\\.metrics\\.reporter\\.plugins)"));

  /** Tuning that Flink, or Gale's own batching, makes irrelevant. It is not worth a warning. */
  private static final Pattern TUNING =
      Pattern.compile(
          "topology\\.(producer|batch|transfer|disruptor|receiver|executor\\.(overflow|send)|stats|priority"
              + "|ras|scheduler|(backpressure|bolt\\.wait)(?!.*strategy)|worker\\.receiver)\\b.*"
              + "|storm\\.messaging\\.netty\\..*");

  /** Each setting that was changed from its default to no effect. */
  public List<String> withoutEffect() {
    return changed(HARMLESS.asMatchPredicate().or(TUNING.asMatchPredicate()));
  }

  private List<String> changed(Predicate<String> isMeant) {
    return conf.keySet().stream().filter(isMeant).filter(this::isOn).sorted().toList();
  }

  /**
   * Returns a warning, and throws {@link RefusedException} where a guard or a result is at stake.
   */
  Optional<String> check(Hosting hosting) {
    refuse(
        "nimbus.topology.validator",
        "no validator would check it. Check topologies before they are submitted");
    if (hosting != Hosting.EMBEDDED) {
      refuse(
          Config.SUPERVISOR_RUN_WORKER_AS_USER,
          "its workers would run as the cluster's user. On YARN, submit as the user to run as");
    }
    boolean crossesNetwork =
        (hosting == Hosting.SESSION || hosting == Hosting.DEDICATED)
            && ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS), 1) > 1;
    if (crossesNetwork) {
      String why = "Flink carries its tuples. Turn on Flink's security.ssl.internal.enabled";
      refuse(Config.STORM_MESSAGING_NETTY_TLS_ENABLE, why);
      refuse(Config.STORM_MESSAGING_NETTY_AUTHENTICATION, why);
    }
    if (isOn(Config.TOPOLOGY_AUTO_CREDENTIALS)) {
      String why = "nothing would fetch or renew its credentials. Use 'gale upload-credentials'";
      refuse(Config.NIMBUS_AUTO_CRED_PLUGINS, why);
      refuse(Config.NIMBUS_CREDENTIAL_RENEWERS, why);
    }
    List<String> idle = changed(HARMLESS.asMatchPredicate());
    return idle.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(", ", idle) + ": no effect, as Storm's daemons do not run.");
  }

  private void refuse(String key, String whyAndWayOut) {
    if (isOn(key)) {
      throw new RefusedException(
          "%s is set, but %s, and remove the setting.".formatted(key, whyAndWayOut));
    }
  }

  private boolean isOn(String key) {
    String value = JSONValue.toJSONString(conf.get(key));
    Object byDefault = DEFAULTS.getOrDefault(key, OldDefaults.askedBy(conf).get(key));
    return !List.of("null", "false", "\"\"", "[]", "{}").contains(value)
        && !value.equals(JSONValue.toJSONString(byDefault));
  }
}
