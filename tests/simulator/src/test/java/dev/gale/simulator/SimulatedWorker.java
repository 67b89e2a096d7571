package dev.gale.simulator;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.flink.control.Messages;
import dev.gale.loader.UserThreads;
import dev.gale.runtime.WorkerCore;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Stands in for HostedWorker: a real worker, and its line to the subtask that hosts it, if any. */
final class SimulatedWorker implements WorkerHost {
  final int index;
  final String id;
  final WorkerCore core;

  private final Simulation simulation;
  private final SimulatedScheduler scheduler;
  private Subtask subtask;
  private boolean hasFailed;

  SimulatedWorker(Simulation simulation, int index) {
    this.simulation = simulation;
    this.index = index;
    id = index + "@" + simulation.loop.turns();
    scheduler = new SimulatedScheduler(simulation.loop, simulation.trace);
    Scenario scenario = simulation.scenario;
    core = new WorkerCore(scenario.plan, scenario.errorMask, index, this, scheduler);
  }

  void attach(Subtask host) {
    subtask = host;
  }

  /** Returns whether it waits for the next attempt. */
  boolean detach() {
    boolean waits = !hasFailed && core.suspend();
    subtask = null;
    return waits;
  }

  boolean rejoin() {
    if (!hasFailed) {
      core.rejoin();
    }
    return !hasFailed;
  }

  void close() {
    core.close();
    kill();
  }

  void kill() {
    subtask = null;
    scheduler.kill();
  }

  @Override
  public Wire edge(String from, String to) {
    return wire(from + " to " + to);
  }

  @Override
  public Wire feedback() {
    return wire("feedback");
  }

  private Wire wire(String name) {
    return (worker, frame) -> {
      if (subtask != null) {
        subtask.send(name, worker, frame);
      }
    };
  }

  @Override
  public StateStore stateStore() {
    return Objects.requireNonNull(subtask).store;
  }

  @Override
  public void cutDone(long cut, Notes notes) {
    tell(new Messages.CutDone(cut, notes));
  }

  @Override
  public void commitDone(long cut) {
    tell(new Messages.CommitDone(cut));
  }

  private void tell(Messages.Event event) {
    if (subtask != null) {
      subtask.tell(event);
    }
  }

  @Override
  public void reportError(ComponentError error) {
    if (scheduler.isKilled()) {
      return; // A thread that was in the middle of a step has to finish that.
    }
    simulation.trace.note("crash", error.component());
    simulation.require(
        Stream.of(PlannedFailure.class, UserThreads.ExitRequest.class)
            .anyMatch(planned -> error.stackTrace().contains(planned.getName())),
        "%s failed for no planned reason: %s",
        error.component(),
        error.stackTrace());
  }

  @Override
  public void failOver(Throwable cause) {
    hasFailed = true;
    rollBack(cause);
  }

  /** Between two attempts the worker must find out by itself, when it rejoins. */
  @Override
  public void rollBack(Throwable cause) {
    if (subtask != null) {
      subtask.failSoon();
    }
  }

  @Override
  public Path directory() {
    throw new UnsupportedOperationException("A simulated worker has no files");
  }

  @Override
  public Optional<Storage> storage() {
    return Optional.empty();
  }

  @Override
  public void report(byte[] report) {}

  @Override
  public void addMetric(Metric metric) {}
}
