package dev.gale.cli.cluster;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineRecords.Answer;
import dev.gale.cli.cluster.machines.Membership;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Restarts the daemons one machine at a time, and then each topology. */
record ClusterRestart(ClusterDirectory directory, StartOptions options, Consumer<String> progress) {
  private static final Duration MACHINE_LIMIT = Duration.ofMinutes(8);
  private static final Duration JOIN_LIMIT = Duration.ofMinutes(2);

  /** Returns what to tell the user. */
  String run(boolean isThisMachineOnly) throws IOException {
    try (var unused = directory.lock()) {
      ClusterPlan before = ClusterPlan.ofRunning(directory);
      Membership membership = before.membership();
      if (membership != null
          && new Processes(directory, before).find(Processes.SUPERVISOR).isEmpty()) {
        throw new RefusedException(
            "This machine has no supervisor. Start one with 'gale cluster run', which stops nothing.");
      }
      List<String> others =
          membership == null || isThisMachineOnly ? List.of() : othersIn(before, membership);
      ClusterPlan plan = new MachineRestart(directory, options, progress).run(before);
      if (membership != null) {
        plan.deleteOtherInstallations(directory); // Each job has brought its own Gale.
      }
      if (isThisMachineOnly) {
        return "This machine's daemons have restarted.";
      }
      ServedTopologies topologies = new ServedTopologies(directory, plan, progress);
      for (String host : others) {
        topologies.awaitWorkers();
        restart(host, plan);
      }
      topologies.renewAll();
      plan.deleteOtherInstallations(directory);
      return "The cluster has restarted, with its topologies.";
    }
  }

  /** The masters come first. */
  private List<String> othersIn(ClusterPlan plan, Membership membership) throws IOException {
    List<String> others = new ArrayList<>();
    for (MachineState machine : MachineState.all(directory, plan)) {
      if (machine.isSilent() && !machine.isWell()) {
        throw new RefusedException(
            "%s is silent, so the cluster may not bear the restart of another machine. Bring it back, or drain it if it is gone for good."
                .formatted(machine.host()));
      }
      if (!machine.isSilent() && !machine.host().equals(membership.host())) {
        others.add(machine.host());
      }
    }
    return others;
  }

  private void restart(String host, ClusterPlan plan) throws IOException {
    progress.accept("Restarting the daemons on " + host);
    MachineRecords records = plan.machines(directory);
    String request = records.requestRestart(host);
    Optional<Answer> answer = Optional.empty();
    for (Deadline deadline = Deadline.after(MACHINE_LIMIT, host);
        answer.isEmpty() && !deadline.hasPassed();
        deadline.pause()) {
      answer = records.answerTo(host, request);
    }
    if (answer.isEmpty()) {
      var unused = records.takeRestartRequest(host);
      throw halted(host, "It did not answer in " + MACHINE_LIMIT.toMinutes() + " minutes.");
    }
    if (!answer.get().succeeded()) {
      throw halted(host, answer.get().output());
    }
    if (!MachineState.await(directory, plan, host, MachineState::isWell, JOIN_LIMIT)) {
      throw halted(host, "It has not joined the cluster again. See 'gale cluster status'.");
    }
  }

  private static RefusedException halted(String host, String cause) {
    return new RefusedException(
        "The restart stopped at %s, and has left the later machines alone. %s"
            .formatted(host, cause));
  }
}
