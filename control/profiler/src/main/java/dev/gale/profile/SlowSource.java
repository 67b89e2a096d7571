package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.profile.Finding.Kind;
import java.util.Optional;

/** A spout that always has a tuple to give, but takes so long over it that its bolts idle. */
final class SlowSource {
  private static final Activity[] IN_SPOUT = {
    Activity.COMPUTING, Activity.WAITING, Activity.LOCKED_OUT
  };

  /**
   * A source that runs dry more often than this, for each tuple, has simply been caught up with.
   */
  private static final double MAX_EMPTY_CALLS = 0.05;

  private static final double LEAST_SECONDS_A_TUPLE = 10e-6;
  private static final double LEAST_SPEEDUP = 1.5;

  private SlowSource() {}

  /** It changes no setting: more tasks of a spout that does not split its source emit twice. */
  static Optional<Finding> of(Component spout, ObservedTopology topology) {
    double emitted = spout.sum(executor -> executor.perSecond().emitted());
    double speedup = topology.headroom(spout);
    if (spout.mean(IN_SPOUT) < Component.SATURATED
        || spout.sum(executor -> executor.perSecond().emptyCalls()) >= MAX_EMPTY_CALLS * emitted
        || spout.sum(Component::load) < emitted * LEAST_SECONDS_A_TUPLE
        || speedup < LEAST_SPEEDUP
        || topology.boltsBehind(spout).stream().anyMatch(Component::isSaturated)) {
      return Optional.empty();
    }
    boolean waits = spout.partOfWork(Activity.COMPUTING) < BlockedBolt.MOSTLY_WAITING;
    return Optional.of(
        Finding.withSpeedup(
            Kind.SLOW_SOURCE,
            spout,
            "It %s in its own code for %s of the time, %s for each of %s tuples a second, and no bolt is fully busy.%s"
                .formatted(
                    waits ? "waits" : "computes",
                    Formats.percent(spout.mean(IN_SPOUT)),
                    Formats.duration(spout.sum(Component::busy) / emitted),
                    Formats.number(emitted),
                    spout.hottestFrames(IN_SPOUT)),
            (waits ? "Fetch more in each call" : "Move that work into a bolt")
                + ", or give it more executors if its tasks split the source between them.",
            Math.min(speedup, topology.cpuHeadroom())));
  }
}
