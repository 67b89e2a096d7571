package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.profile.Finding.Kind;
import java.util.Optional;

/** A bolt that seems blocked, but by its own threads, so that more executors would not help. */
final class LockContention {
  private static final double LEAST_PART = 0.3;

  private LockContention() {}

  static Optional<Finding> of(Component bolt, ObservedTopology topology) {
    double lockedOut = bolt.partOfWork(Activity.LOCKED_OUT);
    if (!bolt.isSaturated() || lockedOut < LEAST_PART) {
      return Optional.empty();
    }
    double speedup = Math.min(1 / (1 - lockedOut), topology.headroom(bolt));
    return Optional.of(
        Finding.withSpeedup(
            Kind.LOCK_CONTENTION,
            bolt,
            "It waits for a lock for %s of its working time. %s%s"
                .formatted(
                    Formats.percent(lockedOut),
                    Scaling.pace(bolt),
                    bolt.hottestFrames(Activity.LOCKED_OUT)),
            "Give each task its own copy of what the lock guards, or hold the lock for less time.",
            Math.min(speedup, topology.cpuHeadroom())));
  }
}
