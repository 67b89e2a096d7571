package dev.gale.cli.launcher;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Session;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.worker.Worker;
import dev.gale.flink.EmbeddedCluster;
import dev.gale.flink.state.CheckpointRoot;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One run of a user's main against a Flink in this process, from start to exit status. */
public final class EmbeddedRun {
  private static final Duration LATE_SUBMISSION = Duration.ofSeconds(5);

  private final Logger console = Logging.console();
  private final UserProgram program;
  private final GaleDirectory directory;
  private final @Nullable Duration ttl;
  private final CountDownLatch mainDone = new CountDownLatch(1);
  private final Shutdown shutdown = new Shutdown();

  /**
   * Logging must have started.
   *
   * @param ttl how long to run after main is done; without one, until no topology is left
   */
  public EmbeddedRun(UserProgram program, GaleDirectory directory, @Nullable Duration ttl) {
    this.program = program;
    this.directory = directory;
    this.ttl = ttl;
  }

  /** Returns the exit status, once topologies and Flink have stopped. */
  public int run(StormSide storm, Map<String, String> flinkOptions) throws IOException {
    ClassLoader loader = storm.loader();
    ServiceLoader.load(Worker.Factory.class, loader).forEach(Worker.Factory::prepareClasses);
    MethodHandle main = program.findMain(loader);

    shutdown.guardProcess();

    Cluster cluster = new StartingCluster(() -> startFlink(directory, flinkOptions));
    Session session;
    try {
      session = storm.client().openEmbedded(cluster, directory.root().resolve("zookeeper"));
    } catch (IOException | RuntimeException e) {
      shutdown.stop(cluster::close);
      throw e;
    }

    console.info(
        "Starting {}. Ctrl-C stops it. {}Log: {}",
        program.mainClass(),
        openDashboard(storm),
        directory.logFile());
    UserMain user =
        new UserMain(mainDone::countDown, shutdown::begin, new MainFailure(program, storm));
    user.start(main, program.args(), loader);
    DaemonThreads.start("gale-watch", () -> watch(session, user));

    return shutdown.awaitAndClose(session, cluster);
  }

  /**
   * Returns what to tell the user. It lasts as long as the process, and a run can do without it.
   */
  private String openDashboard(StormSide storm) {
    try {
      return storm
          .serveUi(directory, /* isEmbedded= */ true)
          .map(ui -> "Dashboard: " + ui.address() + " ")
          .orElse("");
    } catch (IOException | RefusedException e) {
      console.warn("This run has no dashboard: {}", e.getMessage(), e);
      return "";
    }
  }

  static Cluster startFlink(GaleDirectory directory, Map<String, String> options) {
    Map<String, String> all = new HashMap<>(CheckpointRoot.under(directory.root(), options));
    all.putIfAbsent("taskmanager.log.path", directory.logFile().toString()); // For the dashboard.
    return EmbeddedCluster.start(directory.scratch().resolve("flink"), 1, all);
  }

  /** Ends the run when main is done, and then either the TTL is up or no topology is left. */
  private void watch(Session session, UserMain user) {
    try {
      mainDone.await();
      if (ttl != null) {
        CompletableFuture.delayedExecutor(ttl.toSeconds(), SECONDS)
            .execute(() -> shutdown.beginByOutcomeOf(session));
      }
      session.awaitNoTopologies();
      if (session.tally().started() == 0) {
        user.awaitLeftoverThreads(LATE_SUBMISSION);
        session.awaitNoTopologies();
      }
      if (session.tally().started() == 0 && !shutdown.hasBegun()) {
        console.info("{} submitted no topology.", program.mainClass());
      }
      shutdown.beginByOutcomeOf(session);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
