package dev.gale.runtime.transport;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.sync.WakeUpSignal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

/** A plan's exchanges on the test's thread. Frames move, and timers fire, only when it says so. */
final class Workers implements WorkerHost {
  private final List<Exchange> exchanges = new ArrayList<>();
  private final List<Exchange.Endpoint> endpoints = new ArrayList<>();
  private final Queue<Runnable> inTransit = new ArrayDeque<>();
  final StreamTable streams;

  Workers(Plan plan) {
    streams = new StreamTable(plan.systemTopology());
    for (int worker = 0; worker < plan.workers(); worker++) {
      exchanges.add(
          new Exchange(
              plan,
              streams,
              this,
              Runnable::run,
              System::nanoTime,
              (component, error) -> failOver(error)));
    }
    for (PlannedExecutor executor : plan.executors()) {
      endpoints.add(
          exchanges
              .get(executor.worker())
              .join(executor, new WakeUpSignal(Thread.currentThread())));
    }
  }

  Exchange.Endpoint executor(int index) {
    return endpoints.get(index);
  }

  void moveFrames() {
    while (!inTransit.isEmpty()) {
      inTransit.remove().run();
    }
  }

  void fireFlushTimer() {
    exchanges.forEach(exchange -> exchange.flusher.tick());
  }

  /** Gives the executor all that has been handed over to it. */
  void deliver(int executor, Receiver receiver) {
    do {
      moveFrames();
    } while (executor(executor).inbox().deliver(receiver));
  }

  @Override
  public Wire edge(String from, String to) {
    return feedback();
  }

  @Override
  public Wire feedback() {
    return (worker, frame) -> inTransit.add(() -> exchanges.get(worker).receive(frame));
  }

  @Override
  public Path directory() {
    throw new AssertionError("An exchange has no files");
  }

  @Override
  public Optional<Storage> storage() {
    return Optional.empty();
  }

  @Override
  public void report(byte[] report) {
    throw new AssertionError("An exchange reports nothing");
  }

  @Override
  public void addMetric(Metric metric) {}

  @Override
  public void reportError(ComponentError error) {
    throw new AssertionError(error);
  }

  @Override
  public StateStore stateStore() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void cutDone(long id, Notes notes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void commitDone(long id) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void failOver(Throwable cause) {
    throw new AssertionError(cause);
  }
}
