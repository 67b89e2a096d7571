package dev.gale.runtime.routing;

import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Round robin over the tasks in the order given. If it is load-aware it follows Storm's rules: it
 * keeps to this worker's tasks until their queues fill, and passes over those that lag behind.
 */
final class Shuffle extends Grouper {
  /** Storm's margin: a queue this much fuller than the emptiest is lagging. */
  private static final double LAG = 0.05;

  /**
   * How to weigh load.
   *
   * @param widenAbove the mean local load at which other workers' tasks are taken in
   * @param narrowBelow the mean local load at which they are left out again
   * @param interval tuples between two looks at the loads
   */
  record LoadRules(
      ToDoubleFunction<Target> load, double widenAbove, double narrowBelow, int interval) {

    static final LoadRules NONE = new LoadRules(target -> 0, 1, 0, Integer.MAX_VALUE);
  }

  private final Target[] tasks;
  private final boolean[] isNear;
  private final boolean[] isEligible;
  private final double[] loads;
  private final LoadRules rules;
  private boolean isWide;
  private int next;
  private int untilReview;

  /** It starts with the {@code near} tasks, which are some or all of {@code targets}. */
  Shuffle(List<Target> targets, List<Target> near, LoadRules rules) {
    tasks = targets.toArray(Target[]::new);
    isNear = new boolean[tasks.length];
    Set<Target> nearOnes = Set.copyOf(near);
    for (int i = 0; i < tasks.length; i++) {
      isNear[i] = nearOnes.contains(tasks[i]);
    }
    isEligible = isNear.clone();
    loads = new double[tasks.length];
    this.rules = rules;
    untilReview = rules.interval();
  }

  @Override
  Target[] choose(int sourceTask, List<Object> values) {
    if (--untilReview == 0) {
      review();
    }
    int at = next;
    do {
      at = at + 1 == tasks.length ? 0 : at + 1;
    } while (!isEligible[at]);
    next = at;
    return tasks[at].alone;
  }

  private void review() {
    untilReview = rules.interval();
    double nearLoad = 0;
    int nearCount = 0;
    for (int i = 0; i < tasks.length; i++) {
      loads[i] = isNear[i] || isWide ? rules.load().applyAsDouble(tasks[i]) : 0;
      if (isNear[i]) {
        nearLoad += loads[i];
        nearCount++;
      }
    }
    isWide = nearLoad / nearCount > (isWide ? rules.narrowBelow() : rules.widenAbove());
    double least = Double.MAX_VALUE;
    for (int i = 0; i < tasks.length; i++) {
      if (isNear[i] || isWide) {
        least = Math.min(least, loads[i]);
      }
    }
    for (int i = 0; i < tasks.length; i++) {
      isEligible[i] = (isNear[i] || isWide) && loads[i] <= least + LAG;
    }
  }
}
