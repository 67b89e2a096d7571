package dev.gale.plan;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.Constants;

/**
 * One thread's run of tasks.
 *
 * @param index its place in {@link Plan#executors()}
 */
public record PlannedExecutor(
    int index, String component, boolean isSpout, int firstTask, int lastTask, int worker) {

  /** Whether it is the one in each worker that reports the worker's own metrics. */
  public boolean isSystem() {
    return firstTask == Constants.SYSTEM_TASK_ID;
  }

  public List<Integer> tasks() {
    return IntStream.rangeClosed(firstTask, lastTask).boxed().toList();
  }

  @Override
  public String toString() {
    return component + "[" + firstTask + "-" + lastTask + "]";
  }
}
