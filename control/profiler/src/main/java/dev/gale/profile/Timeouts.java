package dev.gale.profile;

import dev.gale.control.Observation.OfExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.storm.Config;

/** A spout whose tuples time out, in a queue or in the hands of a bolt. */
final class Timeouts {
  private static final double LEAST_SHARE = 0.01;

  /** The part of the timeout that a tuple should spend in queues. */
  private static final double QUEUE_BUDGET = 0.25;

  private static final int TIMEOUT_GROWTH = 4;

  private Timeouts() {}

  static boolean areCommon(Component spout) {
    return share(spout) >= LEAST_SHARE;
  }

  private static double share(Component spout) {
    double timedOut = spout.sum(OfExecutor::timedOut) / spout.timeoutSeconds();
    return timedOut == 0 ? 0 : timedOut / (timedOut + spout.sum(e -> e.perSecond().acked()));
  }

  static Optional<Finding> of(Component spout, ObservedTopology topology, Advice advice) {
    List<Component> bolts = topology.boltsBehind(spout);
    if (!areCommon(spout) || bolts.stream().anyMatch(b -> !MissingAcks.neglectedBy(b).isEmpty())) {
      return Optional.empty();
    }
    double share = share(spout);
    String evidence =
        "%s timed out within one timeout of %s s, which is %s of those that end."
            .formatted(
                Formats.count(spout.sum(OfExecutor::timedOut), "tuple"),
                spout.timeoutSeconds(),
                Formats.percent(share));
    Optional<Component> congested = congestedBehind(spout, topology);
    int pending = congested.map(bolt -> pendingThatFits(spout, bolt, topology)).orElse(0);
    String change;
    if (congested.isPresent() && (spout.maxPending() == 0 || pending < spout.maxPending())) {
      evidence +=
          " Tuples wait %s in the queue of '%s'."
              .formatted(Formats.duration(queueSeconds(congested.get())), congested.get().id());
      advice.maxPending(spout, pending);
      change =
          "Set its %s to %s, so that the backlog stays in the source."
              .formatted(Config.TOPOLOGY_MAX_SPOUT_PENDING, pending);
    } else {
      evidence += holder(bolts);
      int timeout = TIMEOUT_GROWTH * spout.timeoutSeconds();
      advice.set(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, timeout);
      change =
          "Raise %s to %s. If tuples still time out, a bolt leaves some unacked."
              .formatted(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, timeout);
    }
    return Optional.of(
        new Finding(
            Kind.TIMEOUTS,
            spout.id(),
            evidence,
            change,
            "No replays, which now take up to " + Formats.percent(share) + " of the work.",
            Math.min(ObservedTopology.MAX_SPEEDUP, 1 / (1 - share))));
  }

  /** The max pending at which its tuples would no longer time out in a queue, or 0 if none do. */
  static int pendingThatFits(Component spout, ObservedTopology topology) {
    return areCommon(spout)
        ? congestedBehind(spout, topology).map(b -> pendingThatFits(spout, b, topology)).orElse(0)
        : 0;
  }

  private static Optional<Component> congestedBehind(Component spout, ObservedTopology topology) {
    return topology.boltsBehind(spout).stream()
        .filter(bolt -> queueSeconds(bolt) > QUEUE_BUDGET * spout.timeoutSeconds())
        .max(Comparator.comparingDouble(Timeouts::queueSeconds));
  }

  private static double queueSeconds(Component bolt) {
    return bolt.max(e -> e.perSecond().executed() == 0 ? 0 : e.queued() / e.perSecond().executed());
  }

  private static int pendingThatFits(Component spout, Component bolt, ObservedTopology topology) {
    double treesPerSecond =
        bolt.sum(e -> e.perSecond().executed()) / Scaling.fanOut(bolt, topology);
    return (int) Math.ceil(treesPerSecond * QUEUE_BUDGET * spout.timeoutSeconds() / spout.tasks());
  }

  private static String holder(List<Component> bolts) {
    return bolts.stream()
        .filter(bolt -> bolt.unacked() > 0)
        .max(Comparator.comparingDouble(Component::unacked))
        .map(
            bolt ->
                " '%s' has executed %s that it has not acked."
                    .formatted(bolt.id(), Formats.count(bolt.unacked(), "tuple")))
        .orElse("");
  }
}
