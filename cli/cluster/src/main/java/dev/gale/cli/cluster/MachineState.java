package dev.gale.cli.cluster;

import dev.gale.bridge.Deadline;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineRecords.Report;
import dev.gale.cli.cluster.machines.Membership;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * One machine of several, as {@code status --json} shows it.
 *
 * @param state running, degraded, drained or silent
 * @param faults what should run there, and does not
 */
record MachineState(
    String host,
    boolean master,
    String state,
    List<String> faults,
    @JsonIgnore boolean isSilent,
    @JsonIgnore boolean takesWorkers) {
  private static final String RUNNING = "running";
  private static final String DRAINED = "drained";

  /** None for a cluster on one machine. */
  static List<MachineState> all(ClusterDirectory directory, ClusterPlan plan) throws IOException {
    Membership membership = plan.membership();
    if (membership == null) {
      return List.of();
    }
    Optional<List<String>> joined = new ClusterProbe(plan, List.of()).joined();
    return plan.machines(directory).members(membership.required(), Instant.now()).stream()
        .map(member -> of(member, membership, joined.orElse(null)))
        .toList();
  }

  static MachineState of(
      MachineRecords.Member member, Membership membership, @Nullable List<String> joined) {
    String host = member.host();
    boolean isMaster = membership.masters().contains(host);
    Report report = member.report();
    if (report == null) {
      boolean isMissed = !member.isDrained() || membership.required().contains(host);
      return new MachineState(
          host, isMaster, isMissed ? "silent" : DRAINED, List.of(), true, false);
    }
    List<String> faults = new ArrayList<>(report.faults());
    if (faults.isEmpty() && joined != null) {
      report.taskManagers().stream()
          .filter(id -> !joined.contains(id))
          .forEach(id -> faults.add(id + " has not joined"));
    }
    if (member.isDrained() != report.isDrained()) {
      faults.add(member.isDrained() ? "its workers have not ended yet" : "it takes no workers yet");
    }
    String state = !faults.isEmpty() ? "degraded" : member.isDrained() ? DRAINED : RUNNING;
    boolean takesWorkers =
        faults.isEmpty() && !member.isDrained() && !report.taskManagers().isEmpty();
    return new MachineState(host, isMaster, state, faults, false, takesWorkers);
  }

  static boolean await(
      ClusterDirectory directory,
      ClusterPlan plan,
      String host,
      Predicate<MachineState> condition,
      Duration limit)
      throws IOException {
    for (Deadline deadline = Deadline.after(limit, host); !deadline.hasPassed(); deadline.pause()) {
      if (all(directory, plan).stream()
          .anyMatch(it -> it.host.equals(host) && condition.test(it))) {
        return true;
      }
    }
    return false;
  }

  @JsonIgnore
  boolean isWell() {
    return state.equals(RUNNING) || isDrained();
  }

  @JsonIgnore
  boolean isDrained() {
    return state.equals(DRAINED);
  }

  String toLine() {
    return (master ? "master, " : "")
        + state
        + (faults.isEmpty() ? "" : ": " + String.join(", ", faults));
  }
}
