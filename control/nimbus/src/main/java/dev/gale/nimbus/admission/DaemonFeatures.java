package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.OldDefaults;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
              + "|topology\\.(spout\\.recvq|(acker|metrics\\.consumer)\\.(resources|cpu)|enable\\.send"
              + "|worker\\.(logwriter|nimbus)|(min|max)\\.replication)\\..*"
              + "|storm\\.messaging\\.netty\\..*");

  /** A cluster's storm.yaml often has these, so they are not worth a warning in a trial. */
  private static final Pattern OF_WORKERS_JVM =
      Pattern.compile(
          "worker\\.((gc\\.)?childopts|heap\\.memory\\.mb)|(topology|gale)\\.worker\\.max\\..*");

  /** The settings that were changed from their defaults to no effect, a line for each reason. */
  public List<String> withoutEffect(Hosting hosting) {
    return Stream.of(
            noEffectOfDaemons(),
            noEffect(TUNING, "Gale and Flink schedule, batch and carry tuples in their own way."),
            noEffect(OF_WORKERS_JVM, "workers run in this JVM.")
                .filter(line -> hosting == Hosting.EMBEDDED))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<String> noEffectOfDaemons() {
    return noEffect(HARMLESS, "Storm's daemons do not run.");
  }

  private Optional<String> noEffect(Pattern keys, String why) {
    // Some keys fit two patterns, and one reason is enough.
    List<String> idle =
        changed(
            keys.asMatchPredicate()
                .and(key -> keys.equals(HARMLESS) || !HARMLESS.matcher(key).matches()));
    return idle.isEmpty()
        ? Optional.empty()
        : Optional.of(String.join(", ", idle) + ": no effect, as " + why);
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
    return noEffectOfDaemons();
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
