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
import java.util.Set;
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
      if (membership != null && options.isAnyGiven()) {
        throw new RefusedException(
            "On several machines, options belong in storm.yaml or on each machine's 'gale cluster run'.");
      }
      Set<String> working =
          isThisMachineOnly
              ? Set.of()
              : new ServedTopologies(directory, before, progress).working();
      ClusterPlan plan = new MachineRestart(directory, options, progress).run(before);
      if (membership != null) {
        plan.deleteOtherInstallations(directory); // Each job has brought its own Gale.
      }
      if (isThisMachineOnly) {
        return "This machine's daemons have restarted.";
      }
      ServedTopologies topologies = new ServedTopologies(directory, plan, progress);
      for (String host : others) {
        topologies.awaitWorking(working);
        restart(host, plan);
      }
      topologies.renewAll(working);
      plan.deleteOtherInstallations(directory);
      return "The cluster has restarted, with its topologies.";
    }
  }

  /** The masters come first. */
  private List<String> othersIn(ClusterPlan plan, Membership membership) throws IOException {
    List<String> others = new ArrayList<>();
    for (MachineState machine : MachineState.all(directory, plan)) {
      if (!machine.isWell() && !machine.host().equals(membership.host())) {
        throw new RefusedException(
            "The cluster may not bear the restart of another machine, since %s is: %s. Mend it, as with 'restart --this-machine' there. If it is gone for good, drain it; or take it out of storm.yaml, and give --this-machine here first."
                .formatted(machine.host(), machine.toLine()));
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
