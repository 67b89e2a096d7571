package dev.gale.simulator;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** One run of all the job's tasks, as the JobManager sees it. */
final class Attempt {
  enum Failure {
    OF_A_TASK,
    GLOBAL,
    OF_THE_JOB_MANAGER
  }

  private final Simulation simulation;
  private final SimulatedJob job;
  private final int number;
  private final List<Subtask> subtasks = new ArrayList<>();
  private final List<Gateway> gateways = new ArrayList<>();
  private int ready;
  private int closed;
  private boolean hasFailed;

  Attempt(Simulation simulation, SimulatedJob job, int number, List<Subtask.Slot> slots) {
    this.simulation = simulation;
    this.job = job;
    this.number = number;
    for (int i = 0; i < slots.size(); i++) {
      Subtask subtask =
          new Subtask(simulation, this, i, slots.get(i), job.checkpoints.restoredStoreOf(i));
      subtasks.add(subtask);
      gateways.add(new Gateway(subtask));
    }
  }

  int size() {
    return subtasks.size();
  }

  Subtask subtask(int index) {
    return subtasks.get(index);
  }

  List<Gateway> gateways() {
    return gateways;
  }

  boolean isRunning() {
    return !hasFailed && ready == size();
  }

  void opened(Subtask subtask) {
    job.onMainThread(
        coordinator -> {
          if (!hasFailed) {
            ready++;
            coordinator.executionAttemptReady(subtask.index, number, gateways.get(subtask.index));
          }
        });
  }

  void eventFrom(Subtask subtask, OperatorEvent event) {
    if (!hasFailed) {
      simulation.trace.note("event from subtask", subtask.index, event);
      job.call(coordinator -> coordinator.handleEventFromOperator(subtask.index, number, event));
    }
  }

  /** The coordinator hears of it at once, and each subtask in its own time. */
  void fail(Failure failure) {
    if (hasFailed) {
      return;
    }
    hasFailed = true;
    simulation.trace.note("failover", failure);
    if (failure == Failure.OF_THE_JOB_MANAGER) {
      job.loseJobManager();
    }
    for (Subtask subtask : subtasks) {
      job.call(coordinator -> coordinator.executionAttemptFailed(subtask.index, number, null));
      simulation.loop.soon(() -> cancel(subtask, failure));
    }
  }

  private void cancel(Subtask subtask, Failure failure) {
    subtask.close();
    if (++closed == size()) {
      simulation.loop.soon(() -> job.restart(failure));
    }
  }
}
