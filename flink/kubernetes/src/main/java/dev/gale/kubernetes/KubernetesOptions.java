package dev.gale.kubernetes;

import dev.gale.application.ClientOptions;
import dev.gale.application.TopologyKey;
import dev.gale.application.container.ContainerOptions;
import dev.gale.flink.control.Launch;
import dev.gale.flink.guard.RestGuard;
import dev.gale.flink.task.WorkerOptions;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions.ServiceExposedType;
import org.apache.flink.kubernetes.configuration.KubernetesDeploymentTarget;

/** The Flink options of a launch on Kubernetes. */
final class KubernetesOptions {

  /** Whether every port demands a key that is made for the topology. */
  static final ConfigOption<Boolean> GENERATE_KEY =
      ConfigOptions.key("gale.kubernetes.generate-key").booleanType().defaultValue(false);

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
    HighAvailability.leaveLostNodes(options);
    return options;
  }

  private static Configuration defaults(Launch launch) {
    Configuration defaults = new Configuration();
    defaults.set(WorkerOptions.PLACE, Place.POD);
    defaults.set(KubernetesConfigOptions.CLUSTER_ID, clusterId(launch));
    defaults.set(KubernetesConfigOptions.REST_SERVICE_EXPOSED_TYPE, ServiceExposedType.ClusterIP);
    // The port forward brings the REST port within reach of the user's browser.
    defaults.set(WebOptions.ACCESS_CONTROL_ALLOW_ORIGIN, RestGuard.NO_OTHER_ORIGIN);
    defaults.set(GENERATE_KEY, !TopologyKey.isTlsSetIn(launch));
    Configuration user = Configuration.fromMap(launch.flinkOptions());
    defaults.addAll(PodImage.defaults(launch, user));
    defaults.addAll(PodResources.defaults(launch.deployment().setup(), user));
    defaults.addAll(HighAvailability.defaults(launch, user));
    return defaults;
  }

  /** The name of the Deployment, and the start of the name of all that belongs to it. */
  static String clusterId(Launch launch) {
    return Configuration.fromMap(launch.flinkOptions())
        .get(
            KubernetesConfigOptions.CLUSTER_ID,
            "gale-" + legalName(launch) + "-" + launch.id().substring(0, UNIQUE_LENGTH));
  }

  private static String legalName(Launch launch) {
    String name = launch.deployment().name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    name = name.substring(0, Math.min(name.length(), NAME_LENGTH)).replaceAll("^-|-$", "");
    return name.isEmpty() ? "topology" : name;
  }

  static void add(
      Configuration options, ConfigOption<Map<String, String>> option, Map<String, String> own) {
    Map<String, String> all = new HashMap<>(options.getOptional(option).orElse(Map.of()));
    all.putAll(own);
    options.set(option, all);
  }
}
