package dev.gale.kubernetes;

import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.ContainerState;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.ContainerStatus;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.Pod;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.PodStatus;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.apps.Deployment;
import org.apache.flink.kubernetes.utils.Constants;
import org.jspecify.annotations.Nullable;

/** Reads from the status of a Deployment and its pods what holds them up. */
final class PodStates {
  private static final Set<String> ORDINARY_WAITS = Set.of("ContainerCreating", "PodInitializing");

  private PodStates() {}

  static State of(Deployment deployment, List<Pod> pods, boolean workersAreDue) {
    Optional<String> obstacle =
        Stream.concat(obstacles(deployment), pods.stream().flatMap(PodStates::obstacles))
            .findFirst();
    if (obstacle.isPresent()) {
      return new State(Phase.BLOCKED, obstacle.get());
    }
    if (workersAreDue && pods.stream().allMatch(PodStates::isJobManager)) {
      return new State(
          Phase.BLOCKED,
          "Its JobManager has no pod for a worker. Check the namespace's quota and limit range, and that the account in kubernetes.jobmanager.service-account may create pods.");
    }
    List<String> phases =
        pods.stream()
            .map(pod -> pod.getMetadata().getName() + " " + statusOf(pod).getPhase())
            .toList();
    return new State(
        Phase.UNDER_WAY, pods.isEmpty() ? "It has no pod." : "Its pods are " + phases + ".");
  }

  static boolean isLiveJobManager(Pod pod) {
    return isRunningJobManager(pod) && !pod.isMarkedForDeletion();
  }

  static boolean isRunningJobManager(Pod pod) {
    return isJobManager(pod) && "Running".equals(statusOf(pod).getPhase());
  }

  private static boolean isJobManager(Pod pod) {
    return Constants.LABEL_COMPONENT_JOB_MANAGER.equals(
        pod.getMetadata().getLabels().get(Constants.LABEL_COMPONENT_KEY));
  }

  private static Stream<String> obstacles(Deployment deployment) {
    return Stream.ofNullable(deployment.getStatus())
        .flatMap(status -> status.getConditions().stream())
        .filter(it -> "ReplicaFailure".equals(it.getType()) && "True".equals(it.getStatus()))
        .map(it -> "Kubernetes cannot create its pod: " + words(it.getReason(), it.getMessage()));
  }

  private static Stream<String> obstacles(Pod pod) {
    PodStatus status = statusOf(pod);
    Stream<String> unscheduled =
        status.getConditions().stream()
            .filter(it -> "PodScheduled".equals(it.getType()) && "False".equals(it.getStatus()))
            .map(it -> words(it.getReason(), it.getMessage()));
    Stream<String> stuck =
        Stream.of(status.getInitContainerStatuses(), status.getContainerStatuses())
            .flatMap(List::stream)
            .flatMap(PodStates::obstacles);
    return Stream.concat(unscheduled, stuck)
        .map(reason -> "The pod " + pod.getMetadata().getName() + " reports " + reason);
  }

  /** An exit comes first, as it says more than the back-off that follows it. */
  private static Stream<String> obstacles(ContainerStatus container) {
    Stream<String> exits =
        Stream.concat(
                Stream.ofNullable(container.getState()),
                Stream.ofNullable(container.getLastState()))
            .flatMap(state -> Stream.ofNullable(state.getTerminated()))
            .filter(exit -> exit.getExitCode() != 0)
            .map(it -> words(it.getReason() + ", exit code " + it.getExitCode(), it.getMessage()));
    Stream<String> waits =
        Stream.ofNullable(container.getState())
            .map(ContainerState::getWaiting)
            .filter(wait -> wait != null && wait.getReason() != null)
            .filter(wait -> !ORDINARY_WAITS.contains(wait.getReason()))
            .map(wait -> words(wait.getReason(), wait.getMessage()));
    return Stream.concat(exits, waits);
  }

  private static String words(String reason, @Nullable String message) {
    return message == null ? reason : reason + ": " + message;
  }

  private static PodStatus statusOf(Pod pod) {
    return pod.getStatus() == null ? new PodStatus() : pod.getStatus();
  }
}
