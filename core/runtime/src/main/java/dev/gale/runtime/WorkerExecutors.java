package dev.gale.runtime;

import dev.gale.control.Control;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.executor.WorkerServices;
import dev.gale.runtime.sync.Scheduler.SteppingThread;
import dev.gale.runtime.transport.Exchange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.storm.shade.com.google.common.collect.Streams;

/** A worker's executors: stops them, and takes them through a restart of Flink's tasks. */
final class WorkerExecutors {
  /** For all executors together to leave user code, once interrupted. */
  static final Duration INTERRUPT_WAIT = Duration.ofSeconds(1);

  /** Executors clean up one after the other, as on Storm, unless one takes longer than this. */
  private static final Duration CLEANUP_TURN = Duration.ofMillis(500);

  /** A rollback puts new executors in the places of the old. */
  final List<Executor> all;

  private final Duration shutdownWait;
  private final boolean hasCheckpoints;
  private volatile WorkerServices services;

  WorkerExecutors(int worker, WorkerServices services, Duration shutdownWait) {
    this.services = services;

    this.shutdownWait = shutdownWait;
    List<PlannedExecutor> inPlan = services.plan().executors();
    hasCheckpoints =
        inPlan.stream().anyMatch(planned -> services.plan().state().takesPart(planned.component()));
    all =
        inPlan.stream()
            .filter(planned -> planned.worker() == worker)
            .filter(planned -> services.plan().chains().leaderOf(planned.component()).isEmpty())
            .flatMap(planned -> new Executor(planned, services).chain())
            .sorted(Comparator.comparingInt(executor -> executor.planned().index()))
            .collect(Collectors.toCollection(CopyOnWriteArrayList::new));
  }

  Exchange exchange() {
    return services.exchange();
  }

  WorkerCuts cuts() {
    return services.cuts();
  }

  void control(Control control) {
    exchange().reconnect();
    cuts().control(control);
    all.forEach(executor -> executor.control(control));
  }

  void suspend() {
    if (!hasCheckpoints && services.plan().workers() == 1) {
      return; // It needs nothing of Flink's tasks.
    }
    exchange().disconnect();
    all.forEach(Executor::pause);
    if (hasCheckpoints) {
      stop(rolledBack(), () -> {});
    }
  }

  void rejoin() {
    if (hasCheckpoints) {
      startFromCheckpoint();
    } else if (services.plan().workers() > 1) {
      exchange().forgetPeers();
      all.forEach(Executor::failPendingTrees);
    }
  }

  private void startFromCheckpoint() {
    services.failures().rolledBack();
    List<Executor> replaced = rolledBack();
    stop(replaced, () -> {}); // A spout may have crashed meanwhile.
    List<Executor> kept = new ArrayList<>(all);
    kept.removeAll(replaced);
    Exchange before = exchange();
    services = services.afterRollback();
    // Bolts come first, since a spout's own threads may emit to them at once.
    for (Executor old : replaced) {
      if (old.hasOwnThread()) {
        Executor fresh = old.successor(services);
        Streams.forEachPair(
            old.chain(), fresh.chain(), (gone, next) -> all.set(all.indexOf(gone), next));
        fresh.start();
      }
    }
    kept.forEach(spout -> spout.moveTo(services));
    before.dismissAll();
  }

  private List<Executor> rolledBack() {
    return all.stream().filter(executor -> !executor.canOutliveRollback()).toList();
  }

  /** Closes the spouts and bolts of those that still have any, after {@code beforeCleanup}. */
  void stop(List<Executor> stopping, Runnable beforeCleanup) {
    stopping.forEach(Executor::retire);
    stopping.forEach(Executor::interrupt);
    long interrupted = services.scheduler().nanoTime();
    stopping.forEach(executor -> executor.awaitEnd(left(INTERRUPT_WAIT, interrupted)));
    beforeCleanup.run();

    long start = services.scheduler().nanoTime();
    List<SteppingThread> cleanups = new ArrayList<>();
    for (Executor executor : stopping) {
      SteppingThread cleanup = executor.startCleanup();
      if (cleanup != null) {
        cleanups.add(cleanup);
        if (!left(shutdownWait, start).isNegative()) {
          cleanup.join(CLEANUP_TURN);
        }
      }
    }
    long lastStarted = services.scheduler().nanoTime();
    cleanups.forEach(cleanup -> cleanup.join(left(shutdownWait, lastStarted)));
  }

  private Duration left(Duration allowed, long sinceNanos) {
    return allowed.minusNanos(services.scheduler().nanoTime() - sinceNanos);
  }
}
