package dev.gale.profile;

import dev.gale.control.Observation.OfExecutor;
import dev.gale.plan.PlannedExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A bolt of which a few executors are fully busy, because the grouping leaves others little. */
final class KeySkew {
  /** How many times the others' work the hot executors have, at least. */
  private static final double LEAST_RATIO = 2;

  private KeySkew() {}

  static boolean isIn(Component bolt) {
    List<OfExecutor> hot = bolt.executors().stream().filter(KeySkew::isHot).toList();
    List<OfExecutor> cold = bolt.executors().stream().filter(e -> !isHot(e)).toList();
    return bolt.isKeyed()
        && !hot.isEmpty()
        && !cold.isEmpty()
        && tuplesPerTask(bolt, hot) > LEAST_RATIO * tuplesPerTask(bolt, cold)
        && cold.stream().mapToDouble(Component::busy).sum() / cold.size() < 1 / LEAST_RATIO;
  }

  static Optional<Finding> of(Component bolt, ObservedTopology topology) {
    if (!isIn(bolt)) {
      return Optional.empty();
    }
    double all = bolt.sum(KeySkew::tuples);
    String hotTasks =
        IntStream.range(0, bolt.size())
            .filter(i -> isHot(bolt.executors().get(i)))
            .mapToObj(
                i ->
                    nameOf(bolt.planned().get(i))
                        + " with "
                        + Formats.percent(tuples(bolt.executors().get(i)) / all))
            .collect(Collectors.joining(", "));
    double even = bolt.size() * bolt.max(Component::busy) / bolt.sum(Component::busy);
    return Optional.of(
        Finding.withSpeedup(
            Kind.KEY_SKEW,
            bolt,
            "An even share of its tuples is %s for each of %s executors. Hot and fully busy: %s."
                .formatted(Formats.percent(1.0 / bolt.size()), bolt.size(), hotTasks),
            "Group by more fields, or use partialKeyGrouping and merge the parts in a later bolt."
                + " More executors do not split a key.",
            Math.min(even, Math.min(topology.headroom(bolt), topology.cpuHeadroom()))));
  }

  private static boolean isHot(OfExecutor executor) {
    return Component.busy(executor) >= Component.SATURATED;
  }

  /** While a queue fills, more arrive than are executed; while it drains, fewer. */
  private static double tuples(OfExecutor executor) {
    return Math.max(executor.perSecond().received(), executor.perSecond().executed());
  }

  /** An executor with more tasks gets more tuples, however even the keys. */
  private static double tuplesPerTask(Component bolt, List<OfExecutor> executors) {
    int tasks =
        executors.stream()
            .mapToInt(e -> bolt.planned().get(bolt.executors().indexOf(e)).tasks().size())
            .sum();
    return executors.stream().mapToDouble(KeySkew::tuples).sum() / tasks;
  }

  private static String nameOf(PlannedExecutor executor) {
    return executor.firstTask() == executor.lastTask()
        ? "task " + executor.firstTask()
        : "tasks " + executor.firstTask() + " to " + executor.lastTask();
  }
}
