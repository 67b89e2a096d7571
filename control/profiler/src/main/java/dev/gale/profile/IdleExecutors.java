package dev.gale.profile;

import dev.gale.profile.Finding.Kind;
import java.util.Optional;

/** A bolt with many more executors than it has work for. */
final class IdleExecutors {
  /** Fewer idle threads cost too little to mention. */
  private static final int LEAST_SPARED = 6;

  private static final double MAX_LOAD = 0.1;

  /**
   * The most that one step shrinks a bolt by, since the sampling may have fallen in a quiet hour.
   */
  private static final int MAX_SHRINKING = 4;

  private IdleExecutors() {}

  static Optional<Finding> of(Component bolt, ObservedTopology topology, Advice advice) {
    int kept =
        Math.max(topology.plan().workers(), (int) Math.ceil((double) bolt.size() / MAX_SHRINKING));
    if (bolt.size() - kept < LEAST_SPARED
        || bolt.max(Component::load) > MAX_LOAD
        || bolt.worksElsewhere()
        || topology.chainOf(bolt).size() > 1
        || bolt.isInternal()
        || topology.holdsBackSpouts(bolt)) {
      return Optional.empty();
    }
    // The file that it runs with may be what gave it its tasks, and a lower count would take them.
    boolean needsRebalance = bolt.whyTasksStay().isPresent();
    if (!needsRebalance) {
      advice.executors(bolt, kept);
    }
    return Optional.of(
        new Finding(
            Kind.OVER_PROVISIONED,
            bolt.id(),
            "Its %s executors share %s tuples a second, and together have work for %s of one."
                .formatted(
                    bolt.size(),
                    Formats.number(bolt.sum(executor -> executor.perSecond().executed())),
                    Math.round(100 * bolt.sum(Component::load)) + "%"),
            "Lower its executors to %s, if this load is typical.%s"
                .formatted(
                    kept, needsRebalance ? " Use 'gale rebalance -e', which keeps its tasks." : ""),
            "%s fewer threads and queues, at the same throughput.".formatted(bolt.size() - kept),
            1));
  }
}
