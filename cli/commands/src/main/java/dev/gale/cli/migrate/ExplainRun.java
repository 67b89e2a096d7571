package dev.gale.cli.migrate;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.launcher.Logging;
import dev.gale.cli.launcher.MainFailure;
import dev.gale.cli.launcher.UserMain;
import dev.gale.cli.launcher.UserProgram;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Runs a user's main against a cluster that starts nothing, and prints what it submits. */
public record ExplainRun(UserProgram program, Destination destination, boolean asGraphviz) {
  /** Many mains go on to wait or to watch. One that submits nothing more for this long is done. */
  private static final long QUIET_SECONDS = 3;

  /** Returns the exit status. */
  public int run() throws IOException {
    PrintStream plans = System.out;
    System.setOut(new WithoutUploadBar(System.err)); // For whatever main prints.
    Logging.quieten(); // Storm's submitter would log that the topology is running.
    List<Deployment> deployments = new CopyOnWriteArrayList<>();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Cluster dryRun =
        new DryRunCluster(
            destination.hosting(),
            FlinkStorage.local(scratch().resolve("dryRun")),
            deployment -> {
              deployments.add(deployment);
              int count = deployments.size();
              CompletableFuture.delayedExecutor(QUIET_SECONDS, TimeUnit.SECONDS)
                  .execute(() -> endIf(deployments.size() == count, status));
            });
    StormClient client = destination.storm().client();
    client.dryRunOn(dryRun);
    ClassLoader loader = destination.storm().loader();
    new UserMain(
            () -> status.complete(0),
            status::complete,
            new MainFailure(program, destination.storm()))
        .start(program.findMain(loader), program.args(), loader);

    if (status.join() == 0 && deployments.isEmpty()) {
      throw new RefusedException(program.mainClass() + " submitted no topology.");
    }
    deployments.forEach(
        each -> plans.println(client.explainer().explain(each, dryRun.hosting(), asGraphviz)));
    return status.join();
  }

  private static void endIf(boolean isQuiet, CompletableFuture<Integer> status) {
    if (isQuiet) {
      status.complete(0);
    }
  }

  private Path scratch() {
    return destination.directory().scratch();
  }
}
