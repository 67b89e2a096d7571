package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.Holding;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A bolt that has taken tracked tuples from a stream, and never acked or failed one. */
final class MissingAcks {
  private static final double ALWAYS = 0.9;

  private MissingAcks() {}

  static Optional<Finding> of(Component bolt, ObservedTopology topology) {
    // A bolt that batches or windows acks late. Only the harm to a spout shows that it is too late.
    Optional<String> harm =
        topology.spoutsBefore(bolt).stream().flatMap(spout -> harmTo(spout).stream()).findFirst();
    List<Holding> neglected = neglectedBy(bolt);
    if (harm.isEmpty() || neglected.isEmpty()) {
      return Optional.empty();
    }
    String streams =
        neglected.stream()
            .map(input -> "stream '%s' of '%s'".formatted(input.stream(), input.source()))
            .distinct()
            .collect(Collectors.joining(" and "));
    double executed = neglected.stream().mapToDouble(Holding::executed).sum();
    return Optional.of(
        new Finding(
            Kind.NEVER_ACKS,
            bolt.id(),
            "It has executed %s from %s, and acked or failed none. %s"
                .formatted(Formats.count(executed, "tuple"), streams, harm.get()),
            "Ack each tuple, or extend BaseBasicBolt, which does. If it acks in batches, a batch"
                + " must fill within max pending and the message timeout.",
            "Tuples complete, and are not replayed.",
            1));
  }

  static List<Holding> neglectedBy(Component bolt) {
    List<Holding> all = bolt.executors().stream().flatMap(e -> e.holdings().stream()).toList();
    return all.stream()
        .filter(input -> all.stream().noneMatch(any -> any.settled() > 0 && isSame(any, input)))
        .toList();
  }

  private static boolean isSame(Holding one, Holding other) {
    return one.source().equals(other.source()) && one.stream().equals(other.stream());
  }

  private static Optional<String> harmTo(Component spout) {
    double timedOut = spout.sum(OfExecutor::timedOut);
    if (timedOut > 0) {
      return Optional.of(
          "At '%s', %s timed out within %s s."
              .formatted(spout.id(), Formats.count(timedOut, "tuple"), spout.timeoutSeconds()));
    }
    boolean isStalled =
        spout.mean(Activity.AT_MAX_PENDING) >= ALWAYS
            && spout.sum(executor -> executor.perSecond().acked()) == 0;
    return isStalled
        ? Optional.of("'%s' stands still at its max pending.".formatted(spout.id()))
        : Optional.empty();
  }
}
