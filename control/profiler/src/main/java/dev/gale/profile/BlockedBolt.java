package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.profile.Finding.Kind;
import java.util.Optional;

/** A bolt whose executors are all taken up with waiting. */
final class BlockedBolt {
  static final double MOSTLY_WAITING = 0.5;

  private BlockedBolt() {}

  static Optional<Finding> of(Component bolt, ObservedTopology topology, Advice advice) {
    if (!bolt.isSaturated() || bolt.partOfWork(Activity.WAITING) < MOSTLY_WAITING) {
      return Optional.empty();
    }
    String evidence =
        "It is busy %s of the time, and waits for %s of that. %s%s"
            .formatted(
                Formats.percent(bolt.max(Component::busy)),
                Formats.percent(bolt.partOfWork(Activity.WAITING)),
                Scaling.pace(bolt),
                bolt.hottestFrames(Activity.WAITING));
    if (bolt.sum(executor -> executor.perSecond().executed()) == 0) {
      String change = "Give that call a timeout, and check what it waits for.";
      String gain = "Tuples flow again.";
      return Optional.of(
          new Finding(
              Kind.IO_BOUND, bolt.id(), evidence, change, gain, ObservedTopology.MAX_SPEEDUP));
    }
    double demand = Scaling.demand(bolt, topology);
    double room =
        Math.min(topology.headroom(bolt, Scaling::growsWithThreads), topology.cpuHeadroom());
    double speedup = Math.min(demand, room);
    Optional<String> obstacle = bolt.whyNotScalable();
    if (obstacle.isPresent()) {
      String change = "Batch its calls or make them asynchronous: " + obstacle.get() + ".";
      return Optional.of(Finding.withSpeedup(Kind.IO_BOUND, bolt, evidence, change, speedup));
    }
    int executors = Scaling.executorsFor(bolt, speedup);
    speedup = Math.min(speedup, Scaling.capacity(bolt, executors));
    String change = Scaling.advise(bolt, executors, speedup, topology, advice);
    String gain =
        demand < Formats.LEAST_SPEEDUP
            ? "Shorter queues and room for peaks. It only just keeps up."
            : Formats.gain(speedup) + " What it waits for must bear the extra calls.";
    return Optional.of(new Finding(Kind.IO_BOUND, bolt.id(), evidence, change, gain, speedup));
  }
}
