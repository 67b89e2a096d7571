package dev.gale.cli.launcher;

import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.Session;
import dev.gale.bridge.cluster.Cluster;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/**
 * One run of a user's main that submits to a cluster, whose topologies outlive it. Those that it
 * gives to a LocalCluster run in this process, which then lasts as long as they do.
 */
public final class ClusterRun {
  /** Long enough for a thread that main left behind to finish a deployment. */
  private static final Duration LATE_SUBMISSION = Duration.ofMinutes(5);

  private final UserProgram program;
  private final StormSide storm;
  private final GaleDirectory directory;
  private final CountDownLatch mainDone = new CountDownLatch(1);
  private final Shutdown shutdown = new Shutdown();

  public ClusterRun(UserProgram program, StormSide storm, GaleDirectory directory) {
    this.program = program;
    this.storm = storm;
    this.directory = directory;
  }

  /** Returns main's exit status. StormSubmitter must already lead to {@code connection}. */
  public int run(Connection connection) throws IOException {
    MethodHandle main = program.findMain(storm.loader());
    Cluster flink = StartingCluster.whenNeeded(this::startFlink);
    Session local = storm.client().hostLocalClusters(flink);
    MainFailure failure = new MainFailure(program, storm);
    UserMain user = new UserMain(mainDone::countDown, shutdown::begin, failure);
    user.start(main, program.args(), storm.loader());
    DaemonThreads.start("gale-watch", () -> watch(connection, local, user));
    return shutdown.awaitAndClose(local, flink);
  }

  /** The Flink options are the target's, and would not fit. */
  private Cluster startFlink() {
    shutdown.guardProcess();
    Logging.console()
        .info(
            "A LocalCluster runs in this process, not on the target. Ctrl-C stops it. Log: {}",
            directory.logFile());
    return EmbeddedRun.startFlink(directory, Map.of());
  }

  private void watch(Connection connection, Session local, UserMain user) {
    BooleanSupplier isIdle = () -> !connection.hasSubmitted() && local.tally().started() == 0;
    try {
      mainDone.await();
      if (isIdle.getAsBoolean()) {
        user.awaitLeftoverThreads(LATE_SUBMISSION);
      }
      local.awaitNoTopologies();
      if (isIdle.getAsBoolean() && !shutdown.hasBegun()) {
        Logging.console().info("{} submitted no topology.", program.mainClass());
      }
      shutdown.beginByOutcomeOf(local);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
