package dev.gale.runtime.routing;

import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import org.jspecify.annotations.Nullable;

/** Finds a task's executor, and its place there. */
public final class TaskDirectory {
  private final @Nullable PlannedExecutor[] executors;
  private final int[] offsets;

  public TaskDirectory(Plan plan) {
    int size = plan.taskToComponent().size() + 1;
    executors = new PlannedExecutor[size];
    offsets = new int[size];
    for (PlannedExecutor executor : plan.executors()) {
      for (int task : executor.tasks()) {
        executors[task] = executor;
        offsets[task] = task - executor.firstTask();
      }
    }
  }

  PlannedExecutor executorOf(int task) {
    PlannedExecutor executor = task >= 0 && task < executors.length ? executors[task] : null;
    if (executor == null) {
      throw new IllegalArgumentException("A grouping chose task " + task + ", which does not run");
    }
    return executor;
  }

  int offsetOf(int task) {
    return offsets[task];
  }
}
