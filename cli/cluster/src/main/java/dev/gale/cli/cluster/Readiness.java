package dev.gale.cli.cluster;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.machines.Membership;
import dev.gale.flink.rest.FlinkCalls;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Waits for this machine's daemons after their start. */
record Readiness(Processes processes) {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  /** A daemon with a wrong flag or port has ended by then. */
  private static final Duration TRIAL = Duration.ofSeconds(10);

  /** Throws with the cause if one of them ends. */
  void await() throws IOException {
    ClusterPlan plan = processes.plan();
    Path logs = processes.directory().logs();
    Map<String, Long> firstPids = new HashMap<>();
    ClusterProbe probe = new ClusterProbe(plan, plan.taskManagerIds(isDrained()));
    Deadline trial = Deadline.after(TRIAL, "the daemons");
    for (Deadline deadline = FlinkCalls.deadline(TIMEOUT);
        !deadline.hasPassed();
        deadline.pause()) {
      for (String name : processes.names()) {
        processes.recordedPid(name).ifPresent(pid -> firstPids.putIfAbsent(name, pid));
        Long pid = firstPids.get(name);
        if (pid != null && ProcessHandle.of(pid).isEmpty()) {
          throw new RefusedException(
              "The cluster's %s did not start: %s%nIts logs are in %s"
                  .formatted(name, processes.lastWordsOf(name), logs));
        }
      }
      if (processes.find(Processes.SUPERVISOR).isEmpty() && trial.hasPassed()) {
        throw new RefusedException("The supervisor has ended. Its logs are in " + logs);
      }
      // Flink can answer while a standby JobManager is about to fail.
      if ((plan.membership() == null || trial.hasPassed())
          && probe.takesSubmissions()
          && ClusterProbe.isZooKeeperInQuorum(plan)) {
        return;
      }
    }
    throw new RefusedException(
        "The cluster was not ready in %d s. Its logs are in %s"
            .formatted(TIMEOUT.toSeconds(), logs));
  }

  private boolean isDrained() throws IOException {
    Membership membership = processes.plan().membership();
    return membership != null
        && processes.plan().machines(processes.directory()).isDrained(membership.host());
  }
}
