package dev.gale.cli.cluster;

import dev.gale.cli.cluster.machines.Membership;
import dev.gale.cli.launcher.Signals;
import java.io.IOException;
import java.util.function.Consumer;

/** Makes this process the machine's supervisor, until it is told to end. */
record ClusterRun(ClusterDirectory directory, StartOptions options, Consumer<String> progress) {

  /** Its end keeps the topologies: other machines run them, or else the next start does. */
  void run() throws IOException, InterruptedException {
    ClusterPlan plan;
    try (var unused = directory.lock()) {
      plan = takeOver();
    }
    Membership membership = plan.membership();
    if (membership == null) {
      supervise(new Supervisor(directory, plan, daemon -> true));
      return;
    }
    Supervisor.say(
        "This is %s. The masters are %s."
            .formatted(membership.host(), String.join(", ", membership.masters())));
    try (MachineLink link = new MachineLink(directory, plan)) {
      supervise(new Supervisor(directory, plan, link::wants));
    }
  }

  private static void supervise(Supervisor supervisor) throws InterruptedException {
    Signals.onTermination(status -> supervisor.stop());
    supervisor.run();
  }

  private ClusterPlan takeOver() throws IOException {
    ClusterPlan plan = ClusterPlan.read(directory).orElse(null);
    if (plan != null && new Processes(directory, plan).anyRuns()) {
      new Processes(directory, plan).requireNoSupervisor();
      progress.accept("Taking over the processes that run, with the options that they have.");
    } else {
      // On several machines nothing of the last run is needed, and the command line is the record.
      ClusterPlan before = plan == null || plan.membership() != null ? null : plan;
      plan = new ClusterPlanner(directory, progress).prepare(options, before, false);
      plan.write(directory);
      if (before != null) {
        progress.accept(ClusterStart.COMES_BACK);
      } else {
        plan.deleteOtherInstallations(directory);
      }
    }
    Processes processes = new Processes(directory, plan);
    processes.forgetEnded();
    processes.record(Processes.SUPERVISOR, ProcessHandle.current().pid());
    plan.publish(directory);
    return plan;
  }
}
