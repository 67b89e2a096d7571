package dev.gale.cli.cluster;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.machines.MachineRecords;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves the workers off a machine, or lets it take workers again. Its other daemons stay. */
record MachineDrain(ClusterDirectory directory, @Nullable String named) {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** Returns what to tell the user. */
  String set(boolean isDrained) throws IOException {
    ClusterPlan plan = ClusterPlan.ofRunning(directory);
    if (plan.membership() == null) {
      throw new RefusedException(
          "This cluster has one machine, so its workers have nowhere to go.");
    }
    String host = named == null ? plan.host() : named;
    List<MachineState> machines = MachineState.all(directory, plan);
    MachineState machine =
        machines.stream()
            .filter(each -> each.host().equals(host))
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "The cluster has no machine '%s'. It has: %s."
                            .formatted(
                                host,
                                machines.stream().map(MachineState::host).collect(joining(", ")))));
    if (isDrained
        && machine.takesWorkers()
        && machines.stream().filter(MachineState::takesWorkers).count() == 1) {
      throw new RefusedException(
          host + " is the last machine that takes workers, so they would have nowhere to go.");
    }
    MachineRecords records = plan.machines(directory);
    records.setDrained(host, isDrained);
    if (machine.isSilent()) {
      records.leave(host);
      return host
          + " is silent. When it comes back, it "
          + (isDrained ? "takes no" : "takes")
          + " workers.";
    }
    if (!MachineState.await(
        directory, plan, host, it -> it.isWell() && it.isDrained() == isDrained, LIMIT)) {
      throw new RefusedException(
          host + " has been told, but has not got there yet. See 'gale cluster status'.");
    }
    return isDrained
        ? host + " is drained. Its workers start on the other machines."
        : host + " takes workers again. Those that run stay where they are until a rebalance.";
  }
}
