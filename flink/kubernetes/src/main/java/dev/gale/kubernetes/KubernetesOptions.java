package dev.gale.kubernetes;

import dev.gale.application.ClientOptions;
import dev.gale.application.container.ContainerOptions;
import dev.gale.flink.control.Launch;
import dev.gale.flink.guard.RestGuard;
import dev.gale.flink.internal.FlinkInternals;
import dev.gale.flink.task.WorkerOptions;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions.ServiceExposedType;
import org.apache.flink.kubernetes.configuration.KubernetesDeploymentTarget;

/** The Flink options of a launch on Kubernetes. */
final class KubernetesOptions {

  static final ClientOptions OF_CLIENT =
      new ClientOptions(
          List.of(KubernetesConfigOptions.KUBE_CONFIG_FILE, KubernetesConfigOptions.CONTEXT),
          List.of(
              KubernetesConfigOptions.JOB_MANAGER_POD_TEMPLATE,
              KubernetesConfigOptions.TASK_MANAGER_POD_TEMPLATE,
              SecurityOptions.KERBEROS_LOGIN_KEYTAB,
              SecurityOptions.KERBEROS_KRB5_PATH),
          List.of());

  private static final String TOPOLOGY_LABEL = "gale-topology";

  /** Flink allows 45 characters in all. */
  private static final int NAME_LENGTH = 31;

  private static final int UNIQUE_LENGTH = 8;

  private KubernetesOptions() {}

  static Configuration of(Launch launch) {
    Configuration options = ContainerOptions.of(launch, defaults(launch));
    options.set(DeploymentOptions.TARGET, KubernetesDeploymentTarget.APPLICATION.getName());
    Map<String, String> labels =
        Map.of(KubernetesScheduler.LAUNCH_LABEL, launch.id(), TOPOLOGY_LABEL, legalName(launch));
    add(options, KubernetesConfigOptions.JOB_MANAGER_LABELS, labels);
    add(options, KubernetesConfigOptions.TASK_MANAGER_LABELS, labels);
    return options;
  }

  private static Configuration defaults(Launch launch) {
    Configuration defaults = new Configuration();
    defaults.set(WorkerOptions.PLACE, Place.POD);
    defaults.set(
        KubernetesConfigOptions.CLUSTER_ID,
        "gale-" + legalName(launch) + "-" + launch.id().substring(0, UNIQUE_LENGTH));
    defaults.set(
        KubernetesConfigOptions.CONTAINER_IMAGE, "flink:" + FlinkInternals.version() + "-java17");
    defaults.set(KubernetesConfigOptions.REST_SERVICE_EXPOSED_TYPE, ServiceExposedType.ClusterIP);
    // The port forward brings the REST port within reach of the user's browser.
    defaults.set(WebOptions.ACCESS_CONTROL_ALLOW_ORIGIN, RestGuard.NO_OTHER_ORIGIN);
    double cores = launch.deployment().setup().cpuCores();
    if (cores > 0) {
      defaults.set(KubernetesConfigOptions.TASK_MANAGER_CPU, cores);
    }
    // Storm's hints reserve CPU, and a JVM that is capped at a small hint takes minutes to start.
    if (cores > 0
        && cores < 1
        && !launch.flinkOptions().containsKey(KubernetesConfigOptions.TASK_MANAGER_CPU.key())) {
      defaults.set(KubernetesConfigOptions.TASK_MANAGER_CPU_LIMIT_FACTOR, Math.ceil(1 / cores));
    }
    return defaults;
  }

  private static String legalName(Launch launch) {
    String name = launch.deployment().name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.substring(0, Math.min(name.length(), NAME_LENGTH)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "topology" : name;
  }

  private static void add(
      Configuration options, ConfigOption<Map<String, String>> option, Map<String, String> own) {
    Map<String, String> all = new HashMap<>(options.getOptional(option).orElse(Map.of()));
    all.putAll(own);
    options.set(option, all);
  }
}
