package dev.gale.cli.launcher;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.gale.bridge.client.Session;
import dev.gale.bridge.cluster.Cluster;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;

/** How a run that may have topologies in this process comes to its exit status. Thread-safe. */
final class Shutdown {
  private static final long STOP_DEADLINE_SECONDS = 30;

  private final Logger console = Logging.console();
  private final AtomicInteger signals = new AtomicInteger();
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  /** From now on a signal stops the run in good order, and a heap that stays full ends it. */
  void guardProcess() {
    Signals.onTermination(this::signalled);
    HeapWatch.start();
  }

  /** The first reason to stop decides the status. */
  void begin(int status) {
    exitStatus.complete(status);
  }

  void beginByOutcomeOf(Session session) {
    begin(session.tally().failed() > 0 ? 1 : 0);
  }

  boolean hasBegun() {
    return exitStatus.isDone();
  }

  /** Returns the exit status, once topologies and Flink have stopped. */
  int awaitAndClose(Session session, Cluster flink) {
    int status = exitStatus.join();
    stop(
        () -> {
          try (flink) {
            session.close();
          }
        });
    return status;
  }

  private void signalled(int status) {
    if (signals.getAndIncrement() > 0) {
      stopped.complete(null);
    } else {
      console.info("Stopping. Press Ctrl-C again to stop at once.");
      begin(status);
    }
  }

  /** Waits for {@code closing}, but not past the deadline or a second Ctrl-C. */
  void stop(Runnable closing) {
    DaemonThreads.start(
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
