package dev.gale.cli.run;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.gale.bridge.Cluster;
import dev.gale.bridge.Session;
import dev.gale.flink.EmbeddedCluster;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One run of a user's main against a Flink in this process, from start to exit status. */
public final class EmbeddedRun {
  private static final Duration LATE_SUBMISSION = Duration.ofSeconds(5);
  private static final long STOP_DEADLINE_SECONDS = 30;

  private final Logger console = Logging.console();
  private final UserProgram program;
  private final GaleDirectory directory;
  private final @Nullable Duration ttl;
  private final CountDownLatch mainDone = new CountDownLatch(1);
  private final AtomicInteger signals = new AtomicInteger();

  /** The first reason to stop decides it. */
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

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
    MethodHandle main = program.findMain(loader);

    Signals.onTermination(this::signalled);
    HeapWatch.start();
    Path flinkFiles = Files.createDirectories(directory.scratch().resolve("flink"));
    Cluster cluster = new StartingCluster(() -> EmbeddedCluster.start(flinkFiles, 1, flinkOptions));
    Session session;
    try {
      session = storm.client().openEmbedded(cluster, directory.root().resolve("zookeeper"));
    } catch (IOException | RuntimeException e) {
      stop(cluster::close);
      throw e;
    }

    console.info("Starting {}. Ctrl-C stops it. Log: {}", program.mainClass(), directory.logFile());
    UserMain user =
        new UserMain(
            mainDone::countDown,
            exitStatus::complete,
            new MainFailure(program.mainClass(), storm.client()));
    user.start(main, program.args(), loader);
    Daemons.start("gale-watch", () -> watch(session, user));

    int status = exitStatus.join();
    stop(
        () -> {
          try (cluster) {
            session.close();
          }
        });
    return status;
  }

  /** Ends the run when main is done, and then either the TTL is up or no topology is left. */
  private void watch(Session session, UserMain user) {
    try {
      mainDone.await();
      if (ttl != null) {
        CompletableFuture.delayedExecutor(ttl.toSeconds(), SECONDS)
            .execute(() -> exitStatus.complete(session.tally().failed() > 0 ? 1 : 0));
      }
      session.awaitNoTopologies();
      if (session.tally().started() == 0) {
        user.awaitLeftoverThreads(LATE_SUBMISSION);
        session.awaitNoTopologies();
      }
      if (session.tally().started() == 0 && !exitStatus.isDone()) {
        console.info("{} submitted no topology.", program.mainClass());
      }
      exitStatus.complete(session.tally().failed() > 0 ? 1 : 0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void signalled(int status) {
    if (signals.getAndIncrement() > 0) {
      stopped.complete(null);
    } else {
      console.info("Stopping. Press Ctrl-C again to stop at once.");
      exitStatus.complete(status);
    }
  }

  /** Waits for {@code closing}, but not past the deadline or a second Ctrl-C. */
  private void stop(Runnable closing) {
    Daemons.start(
        "gale-stop",
        () -> {
          try {
            closing.run();
          } catch (RuntimeException e) {
            console.warn("Could not stop cleanly: {}", e.toString(), e);
          } finally {
            stopped.complete(null);
          }
        });
    boolean inTime =
        stopped
            .thenApply(done -> true)
            .completeOnTimeout(false, STOP_DEADLINE_SECONDS, SECONDS)
            .join();
    if (!inTime) {
      console.warn("Still not stopped after {} s, so exiting anyway.", STOP_DEADLINE_SECONDS);
    }
  }
}
