package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.List;
import java.util.Optional;
import org.apache.storm.Config;

/** A spout that waits for acks while its bolts have time to spare. */
final class PendingCap {
  private static final double MOSTLY = 0.5;

  /** With less to gain, the cap is doing its job of keeping queues short. */
  private static final double LEAST_SPEEDUP = 1.5;

  private PendingCap() {}

  static Optional<Finding> of(Component spout, ObservedTopology topology, Advice advice) {
    double capped = spout.mean(Activity.AT_MAX_PENDING);
    double acked = spout.sum(executor -> executor.perSecond().acked());
    double pending = (double) spout.maxPending() * spout.tasks();
    List<Component> bolts = topology.boltsBehind(spout);
    double queued = bolts.stream().mapToDouble(bolt -> bolt.sum(OfExecutor::queued)).sum();
    double inHand =
        bolts.stream().mapToDouble(b -> b.unacked() + b.size() * b.mean(Activity.WAITING)).sum();
    // Tuples that no bolt has in hand are between threads, where they wait for a core. More of them
    // move faster only if one is idle.
    double cpu = inHand >= MOSTLY * pending ? topology.cpuHeadroom() : topology.idleCpuHeadroom();
    double speedup =
        Math.min(Math.min(topology.headroom(spout), cpu), 1 / spout.max(Component::load));
    if (pending == 0
        || capped < MOSTLY
        || acked == 0
        || speedup < LEAST_SPEEDUP
        // More tuples would only make the queues longer, or time out as well.
        || queued > MOSTLY * pending
        || bolts.stream().anyMatch(Component::isSaturated)
        || Timeouts.areCommon(spout)) {
      return Optional.empty();
    }
    int raised = (int) Math.ceil(spout.maxPending() * speedup);
    advice.maxPending(spout, raised);
    double busiest = bolts.stream().mapToDouble(bolt -> bolt.max(Component::busy)).max().orElse(0);
    return Optional.of(
        Finding.withSpeedup(
            Kind.MAX_PENDING,
            spout,
            ("It waits at its max pending of %s for %s of the time. A tuple takes about %s to"
                    + " complete, which allows %s a second, while the busiest bolt works %s of the time.")
                .formatted(
                    spout.maxPending(),
                    Formats.percent(capped),
                    Formats.duration(pending / acked),
                    Formats.number(acked),
                    Formats.percent(busiest)),
            "Raise its %s to %s.".formatted(Config.TOPOLOGY_MAX_SPOUT_PENDING, raised),
            speedup));
  }
}
