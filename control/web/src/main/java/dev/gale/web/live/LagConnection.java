package dev.gale.web.live;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The settings with which the server reaches a spout's brokers. They are the topology's, and
 * Kafka's client would load any class that they name, and send any file or login of the server's to
 * brokers of their choice.
 */
record LagConnection(Predicate<String> isTrusted) {
  /** A KafkaSpout shows its consumer's settings under this prefix in its component config. */
  static final String PREFIX = "config.";

  private static final String TRUSTED = "ui.spout.lag.trusted";
  private static final String BROKERS = "bootstrap.servers";
  private static final String PROTOCOL = "security.protocol";
  private static final String LOGIN = "sasl.jaas.config";

  /** The others may name classes that only the topology has. */
  private static final Pattern FOR_CONNECTING =
      Pattern.compile("config\\.(bootstrap\\.servers|security\\.protocol|(ssl|sasl)\\..*)");

  private static final Pattern NAMES_NOTHING =
      Pattern.compile(
          "bootstrap\\.servers|security\\.protocol|sasl\\.(mechanism|kerberos\\.service\\.name)"
              + "|ssl\\.((enabled\\.)?protocols?|cipher\\.suites|endpoint\\.identification\\.algorithm"
              + "|(key|keystore|truststore)\\.(type|password|key|certificates|certificate\\.chain))");

  private static final Pattern PASSWORD_LOGIN =
      Pattern.compile(
          "\\s*org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule\\s");

  static LagConnection of(Map<String, Object> serverSettings, Hosting hosting) {
    if (hosting == Hosting.EMBEDDED || hosting == Hosting.LOCAL_CLUSTER) {
      return new LagConnection(value -> true); // The topology runs here, as this user.
    }
    return new LagConnection(
        value -> serverSettings.get(TRUSTED) instanceof List<?> trusted && trusted.contains(value));
  }

  /** Throws {@link RefusedException} for a setting that the operator has not vouched for. */
  Map<String, Object> settingsOf(Map<String, Object> spoutConf) {
    Map<String, Object> settings = new HashMap<>();
    spoutConf.forEach(
        (key, value) -> {
          if (value != null && FOR_CONNECTING.matcher(key).matches()) {
            settings.put(key.substring(PREFIX.length()), value.toString());
          }
        });
    settings.forEach(
        (key, value) -> {
          boolean isPassword =
              key.equals(LOGIN) && PASSWORD_LOGIN.matcher(value.toString()).lookingAt();
          if (!isPassword && !NAMES_NOTHING.matcher(key).matches()) {
            requireTrusted(key, value.toString(), "may name a file, class or URL of the server's");
          }
        });
    if (String.valueOf(settings.get(PROTOCOL)).matches("(?is).*SASL.*")
        && !settings.containsKey(LOGIN)) {
      requireTrusted(
          BROKERS, String.valueOf(settings.get(BROKERS)), "would get the server's own JAAS login");
    }
    return settings;
  }

  private void requireTrusted(String key, String value, String danger) {
    if (!isTrusted.test(value)) {
      throw new RefusedException(
          "The spout's %s %s. To allow that, list its value under %s in the server's storm.yaml."
              .formatted(key, danger, TRUSTED));
    }
  }
}
