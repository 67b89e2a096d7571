package dev.gale.application.container;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.ship.JvmFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ResourceManagerOptions;

/**
 * Carries a worker's JVM options and environment in two files. As Flink options they would be
 * written to logs, and pass through shells that split and expand them.
 */
public final class WorkerFiles {
  private static final String JVM_OPTIONS = "jvm-options";
  private static final String ENVIRONMENT = "environment.sh";
  private static final String ENVIRONMENT_OPTION =
      ResourceManagerOptions.CONTAINERIZED_TASK_MANAGER_ENV_PREFIX;

  private static final Pattern COLLECTOR =
      Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private WorkerFiles() {}

  /**
   * Makes TaskManagers read the files, and returns the content of each by its name.
   *
   * @param folder where a container will find them
   */
  public static Map<String, String> install(
      WorkerSetup setup, String folder, Configuration options) {
    Map<String, String> files =
        Map.of(JVM_OPTIONS, argumentFile(setup, options), ENVIRONMENT, script(setup, options));
    ContainerOptions.prepend(
        options, CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS, "@" + folder + "/" + JVM_OPTIONS);
    // Both schedulers start the JVM from bash, which reads this file first.
    options.setString(ENVIRONMENT_OPTION + "BASH_ENV", folder + "/" + ENVIRONMENT);
    return files;
  }

  private static String argumentFile(WorkerSetup setup, Configuration options) {
    // Options written for Java 8 often name a collector that is gone.
    List<String> flags = new ArrayList<>(List.of("-XX:+IgnoreUnrecognizedVMOptions"));
    Stream<String> fromFlink =
        Stream.of(
                CoreOptions.FLINK_DEFAULT_JVM_OPTIONS,
                CoreOptions.FLINK_JVM_OPTIONS,
                CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS,
                CoreOptions.FLINK_TM_JVM_OPTIONS)
            .map(option -> options.get(option, ""));
    flags.addAll(setup.jvmOptions());
    if (fromFlink.anyMatch(COLLECTOR.asPredicate())) {
      flags.removeIf(COLLECTOR.asMatchPredicate()); // The JVM refuses two collectors.
    }
    return JvmFlags.asArgumentFile(flags);
  }

  private static String script(WorkerSetup setup, Configuration options) {
    StringBuilder script = new StringBuilder("unset BASH_ENV\n");
    new TreeMap<>(setup.environment())
        .forEach(
            (name, value) -> {
              checkVariable(name);
              if (!options.containsKey(ENVIRONMENT_OPTION + name)) {
                script.append("export " + name + "='" + value.replace("'", "'\\''") + "'\n");
              }
            });
    return script.toString();
  }

  private static void checkVariable(String name) {
    if (name.equals("CLASSPATH")) {
      throw new ClusterException(
          "topology.environment cannot set CLASSPATH, which Flink starts from. Add jars with --jars.",
          null);
    }
    if (!VARIABLE.matcher(name).matches()) {
      throw new ClusterException(
          "topology.environment cannot set \"%s\". A container's variables are named with letters, digits and _."
              .formatted(name),
          null);
    }
  }
}
