package dev.gale.plan;

import java.util.List;

/**
 * One thread's run of tasks.
 *
 * @param index its place in {@link Plan#executors()}
 */
public record PlannedExecutor(
    int index, String component, boolean isSpout, List<Integer> tasks, int worker) {

  public int firstTask() {
    return tasks.get(0);
  }

  public int lastTask() {
    return tasks.get(tasks.size() - 1);
  }

  @Override
  public String toString() {
    return component + "[" + firstTask() + "-" + lastTask() + "]";
  }
}
