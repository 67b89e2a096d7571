package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.Optional;

/** A bolt whose executors are all taken up with running its own code. */
final class ComputingBolt {
  private static final double LEAST_OWN_CODE = 0.4;

  /** A bolt this quick is about as fast as tuples can be handed over. */
  static final double LEAST_CPU_SECONDS_A_TUPLE = 1e-6;

  /** Threads that get less of a core than this while they run have no idle core beside them. */
  private static final double UNCONTESTED = 0.7;

  private ComputingBolt() {}

  static Optional<Finding> of(Component bolt, ObservedTopology topology, Advice advice) {
    double cores = bolt.sum(OfExecutor::cores);
    double executed = bolt.sum(executor -> executor.perSecond().executed());
    if (!bolt.isSaturated()
        || bolt.partOfWork(Activity.COMPUTING) < LEAST_OWN_CODE
        || cores < executed * LEAST_CPU_SECONDS_A_TUPLE) {
      return Optional.empty();
    }
    String evidence =
        "It is busy %s of the time, %s of that in its own code, and uses %s of %s. %s%s"
            .formatted(
                Formats.percent(bolt.max(Component::busy)),
                Formats.percent(bolt.partOfWork(Activity.COMPUTING)),
                Formats.number(cores),
                Formats.count(topology.cores(), "core"),
                Scaling.pace(bolt),
                bolt.hottestFrames(Activity.COMPUTING));
    double wanted = Math.min(Scaling.demand(bolt, topology), topology.headroom(bolt));
    double free = freeCores(bolt, topology);
    int most = Scaling.usefulUpTo(bolt, bolt.size() + (int) Math.round(free));
    Optional<String> obstacle =
        bolt.whyNotScalable()
            .or(
                () ->
                    most == bolt.size() || executed == 0
                        ? Optional.of(
                            Math.round(free) == 0 || executed == 0
                                ? "no core is free for more executors"
                                : "too few cores are free to give each executor fewer tasks")
                        : Optional.empty());
    if (obstacle.isPresent()) {
      double halved =
          Math.min(topology.headroom(bolt), 1 / (1 - bolt.partOfWork(Activity.COMPUTING) / 2));
      String change = "Make those frames cheaper: " + obstacle.get() + ".";
      String gain = Formats.gain(halved) + " That is with its own code twice as fast.";
      return Optional.of(new Finding(Kind.CPU_BOUND, bolt.id(), evidence, change, gain, halved));
    }
    int executors = Math.min(Scaling.executorsFor(bolt, wanted), most);
    double speedup =
        Math.min(wanted, Math.min(Scaling.capacity(bolt, executors), (cores + free) / cores));
    String change = Scaling.advise(bolt, executors, speedup, topology, advice);
    return Optional.of(Finding.withSpeedup(Kind.CPU_BOUND, bolt, evidence, change, speedup));
  }

  private static double freeCores(Component bolt, ObservedTopology topology) {
    double running =
        bolt.size() * bolt.mean(Activity.COMPUTING, Activity.SERIALIZING, Activity.IN_ENGINE);
    if (bolt.sum(OfExecutor::cores) < UNCONTESTED * running) {
      return 0;
    }
    return topology.idleCores();
  }
}
