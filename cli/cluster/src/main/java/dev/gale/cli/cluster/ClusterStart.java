package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.flink.job.UndoOnExit;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Brings the cluster up, or leaves nothing of it running. */
record ClusterStart(ClusterDirectory directory, StartOptions options, Consumer<String> progress) {
  static final String COMES_BACK =
      "The cluster was not stopped for good. It comes back with its topologies, and with its options unless given anew.";

  /** Returns once the cluster takes submissions. */
  ClusterPlan run() throws IOException {
    try (var unused = directory.lock()) {
      ClusterPlan before = ClusterPlan.read(directory).orElse(null);
      if (before != null && new Processes(directory, before).anyRuns()) {
        return replaceSupervisor(before);
      }
      ClusterPlan plan = new ClusterPlanner(directory, progress).prepare(options, before, false);
      if (plan.membership() != null) {
        if (before == null) {
          ClusterStop.removeFiles(directory);
        }
        throw severalMachines();
      }
      if (before != null) {
        progress.accept(COMES_BACK);
      }
      progress.accept("Starting ZooKeeper, Flink and the Gale server");
      launch(new Processes(directory, plan), before);
      return plan;
    }
  }

  private static RefusedException severalMachines() {
    return new RefusedException(
        "The keys beside storm.yaml make this one of several machines. Each runs 'gale cluster run'.");
  }

  private ClusterPlan replaceSupervisor(ClusterPlan plan) throws IOException {
    Processes processes = new Processes(directory, plan);
    processes.requireNoSupervisor();
    if (plan.membership() != null) {
      throw severalMachines();
    }
    progress.accept(
        "The cluster runs with no supervisor. A new one takes over its processes, with the options that they have.");
    processes.forgetEnded();
    new DetachedSupervisor(directory).start(plan);
    new Readiness(processes).await();
    return plan;
  }

  private void launch(Processes processes, @Nullable ClusterPlan before) throws IOException {
    AutoCloseable undo =
        () -> {
          processes.endAll();
          if (before == null) {
            ClusterStop.removeFiles(directory);
          } else {
            before.write(directory); // The next start must not take over options that failed.
          }
        };
    try (var unused = UndoOnExit.whileStarting("the cluster", undo)) {
      processes.plan().write(directory);
      processes.forgetEnded();
      new DetachedSupervisor(directory).start(processes.plan());
      new Readiness(processes).await();
      processes.plan().publish(directory);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(undo);
      throw e;
    }
  }
}
