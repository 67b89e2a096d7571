package dev.gale.kubernetes;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;

/**
 * Moves options from the pods' config file to the JobManager's command line. The JobManager hands
 * them on to its TaskManagers in the same way.
 */
final class JobManagerArguments {

  private JobManagerArguments() {}

  /**
   * Flink writes that file as nested YAML, in which {@code s3.endpoint} cannot be both a value and
   * the parent of {@code s3.endpoint.region}. It would drop one of them, or fail.
   */
  static void takeWhatTheConfigCannotHold(Configuration options) {
    NavigableSet<String> keys = new TreeSet<>(options.keySet());
    for (String key : keys) {
      String next = keys.ceiling(key + ".");
      if (next != null && next.startsWith(key + ".")) {
        take(options, key);
      }
    }
  }

  static void take(Configuration options, String key) {
    String argument = "-D" + key + "=" + options.getString(key, "");
    String quoted = "'" + argument.replace("'", "'\\''") + "'";
    // Removing a key removes all below it too.
    Configuration kept = new Configuration(options);
    options.removeKey(key);
    kept.keySet().stream()
        .filter(other -> other.startsWith(key + "."))
        .forEach(other -> options.setString(other, kept.getString(other, "")));
    var arguments = KubernetesConfigOptions.KUBERNETES_JOBMANAGER_ENTRYPOINT_ARGS;
    options.set(arguments, (quoted + " " + options.get(arguments)).strip());
  }
}
