package dev.gale.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One thread's run of tasks.
 *
 * @param index its place in {@link Plan#executors()}
 */
public record PlannedExecutor(
    int index, String component, boolean isSpout, int firstTask, int lastTask, int worker) {

  public List<Integer> tasks() {
    return IntStream.rangeClosed(firstTask, lastTask).boxed().toList();
  }

  @Override
  public String toString() {
    return component + "[" + firstTask + "-" + lastTask + "]";
  }
}
