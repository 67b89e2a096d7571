package dev.gale.kubernetes;

import dev.gale.application.container.Takeover;
import dev.gale.bridge.ClusterException;
import dev.gale.flink.control.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.ConfigMap;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.Pod;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.KubernetesClient;
import org.apache.flink.kubernetes.utils.KubernetesUtils;

/** How a topology outlives its JobManager: the next one finds the job, and keeps its workers. */
final class HighAvailability {
  private static final List<String> TAINTS_OF_A_LOST_NODE =
      List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable");

  /** Kubernetes would leave a pod on such a node for five minutes before it made another. */
  private static final String SECONDS_ON_A_LOST_NODE = "10";

  private HighAvailability() {}

  static Configuration defaults(Launch launch, Configuration user) {
    if ("NONE".equalsIgnoreCase(user.get(HighAvailabilityOptions.HA_MODE, ""))) {
      throw new ClusterException(
          "On Kubernetes workers outlive their JobManager, and the next needs high availability to take them over. Remove the Flink option high-availability.type, or set it to zookeeper.",
          null);
    }
    Configuration defaults = Takeover.defaults(launch, user);
    // The user may have chosen under an older key, which a default under the new one would beat.
    defaults.set(
        HighAvailabilityOptions.HA_MODE, user.get(HighAvailabilityOptions.HA_MODE, "kubernetes"));
    return defaults;
  }

  /** Only the JobManager needs this, as it replaces workers itself once their heartbeats end. */
  static void leaveLostNodes(Configuration options) {
    List<Map<String, String>> tolerations =
        new ArrayList<>(options.get(KubernetesConfigOptions.JOB_MANAGER_TOLERATIONS, List.of()));
    for (String taint : TAINTS_OF_A_LOST_NODE) {
      if (tolerations.stream().noneMatch(given -> taint.equals(given.get("key")))) {
        tolerations.add(
            Map.of(
                "key",
                taint,
                "operator",
                "Exists",
                "effect",
                "NoExecute",
                "tolerationSeconds",
                SECONDS_ON_A_LOST_NODE));
      }
    }
    options.set(KubernetesConfigOptions.JOB_MANAGER_TOLERATIONS, tolerations);
  }

  /**
   * A pod on a lost node counts as running for a minute more, so it must be the leader that is
   * asked. If none is known, any will pass on most calls.
   */
  static Optional<Pod> leaderAmong(List<Pod> jobManagers, KubernetesClient api, String clusterId) {
    ConfigMap leaders = api.configMaps().withName(clusterId + "-cluster-config-map").get();
    // Such as SESSION,https://[fd00::7]:8081
    String address =
        Optional.ofNullable(leaders)
            .map(map -> map.getData().get(KubernetesUtils.createSingleLeaderKey("restserver")))
            .orElse("")
            .replaceAll("^.*//\\[?|]?:\\d+$", "");
    return jobManagers.stream()
        .filter(pod -> address.equals(pod.getStatus().getPodIP()))
        .findAny()
        .or(() -> jobManagers.stream().findFirst());
  }
}
