package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.console.Console;
import dev.gale.loader.UserThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kills and rebalances that this process means to finish when they are due. Each has a thread,
 * as it waits for Flink. None is lost with the process: another finds it. Thread-safe.
 */
public final class ScheduledOperations {
  private static final class Errand {
    final String topologyId;
    final Instant dueAt;
    final boolean isOwn;
    boolean hasBegun;

    Errand(String topologyId, Instant dueAt, boolean isOwn) {
      this.topologyId = topologyId;
      this.dueAt = dueAt;
      this.isOwn = isOwn;
    }
  }

  private final Set<Errand> open = new HashSet<>();
  private @Nullable RuntimeException failure;
  private boolean isClosed;

  /** For what this process was asked to do. It replaces what waits for the same topology. */
  public synchronized void own(String topologyId, Instant dueAt, Runnable work) {
    dropWaiting(topologyId);
    start(new Errand(topologyId, dueAt, true), work);
  }

  /** For what another process began and may not finish. */
  synchronized void adopt(String topologyId, Instant dueAt, Runnable work) {
    if (open.stream().noneMatch(e -> e.topologyId.equals(topologyId) && !e.dueAt.isAfter(dueAt))) {
      start(new Errand(topologyId, dueAt, false), work);
    }
  }

  synchronized void dropWaiting(String topologyId) {
    open.removeIf(errand -> !errand.hasBegun && errand.topologyId.equals(topologyId));
    notifyAll();
  }

  /** Waits for this process's own, and for others that are due. Throws if an own one failed. */
  public synchronized void await() throws InterruptedException {
    while (open.stream().anyMatch(errand -> errand.isOwn || errand.dueAt.isBefore(Instant.now()))) {
      wait();
    }
    RuntimeException failed = failure;
    failure = null;
    if (failed != null) {
      throw new ClusterException(String.valueOf(failed.getMessage()), failed);
    }
  }

  /** Leaves those that wait to the next process, and lets those that have begun end. */
  public synchronized void close() throws InterruptedException {
    isClosed = true;
    open.removeIf(errand -> !errand.hasBegun);
    notifyAll();
    while (!open.isEmpty()) {
      wait();
    }
  }

  private void start(Errand errand, Runnable work) {
    if (!isClosed) {
      open.add(errand);
      UserThreads.newThread(
              "gale-errand", ScheduledOperations.class.getClassLoader(), () -> run(errand, work))
          .start();
    }
  }

  private void run(Errand errand, Runnable work) {
    RuntimeException failed = null;
    try {
      if (awaitTurn(errand)) {
        work.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      Console.LOG.error("{}", e.getMessage(), e);
      failed = e;
    } finally {
      end(errand, failed);
    }
  }

  private synchronized boolean awaitTurn(Errand errand) throws InterruptedException {
    while (open.contains(errand) && Instant.now().isBefore(errand.dueAt)) {
      wait(Math.max(1, Duration.between(Instant.now(), errand.dueAt).toMillis()));
    }
    errand.hasBegun = open.contains(errand);
    return errand.hasBegun;
  }

  private synchronized void end(Errand errand, @Nullable RuntimeException failed) {
    open.remove(errand);
    if (errand.isOwn && failed != null) {
      failure = failed;
    }
    notifyAll();
  }
}
