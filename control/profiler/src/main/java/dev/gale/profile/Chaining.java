package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.plan.Chains;
import dev.gale.profile.Finding.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Edges whose hand-over costs more than their work, and chains that are too much for one thread.
 */
final class Chaining {
  /** For each executor. Fewer hand-overs cost too little to mention. */
  private static final double LEAST_TUPLES_A_SECOND = 10_000;

  /** Beside more work than this, the hand-over does not count. */
  private static final double MAX_CPU_SECONDS_A_TUPLE = 5e-6;

  private static final double MAX_WAITING = 0.05;

  /** With less work than this for each tuple, hand-overs would eat what more threads gain. */
  private static final double LEAST_SECONDS_TO_SPLIT = 1e-6;

  private static final double LEAST_SPEEDUP_TO_SPLIT = 1.25;

  private Chaining() {}

  /** In topological order, so that each chain grows only while one thread has room for it. */
  static List<Finding> worthwhile(ObservedTopology topology, Advice advice) {
    Chains chains = topology.plan().chains();
    Map<String, Double> loadUpTo = new HashMap<>();
    Map<String, Double> skewUpTo = new HashMap<>();
    Set<String> leaders = new HashSet<>();
    List<Finding> findings = new ArrayList<>();
    for (Component bolt : topology.bolts()) {
      if (chains.around(bolt.id()).size() > 1 || chains.obstacleTo(bolt.id()).isPresent()) {
        continue;
      }
      Component source = topology.component(chains.sourceOf(bolt.id()));
      // Chained, it would be as lopsided as its source, which a shuffle has hidden so far.
      double lopsided = skewUpTo.getOrDefault(source.id(), busiestShare(source));
      double load =
          bolt.sum(Component::load) * lopsided
              + loadUpTo.getOrDefault(source.id(), loadOf(topology.chainOf(source)));
      if (load <= Scaling.TARGET_LOAD
          && isQuick(bolt)
          && neverWaits(bolt)
          && topology.chainOf(source).stream().allMatch(Chaining::neverWaits)
          && leaders.add(source.id())) {
        loadUpTo.put(bolt.id(), load);
        skewUpTo.put(bolt.id(), lopsided);
        advice.chain(bolt.id(), true);
        findings.add(
            new Finding(
                Kind.WORTH_CHAINING,
                bolt.id(),
                "It takes %s tuples a second from '%s', at %s of CPU each. Neither was seen to block, and their chain would need %s of a core."
                    .formatted(
                        Formats.number(rateOf(bolt)),
                        source.id(),
                        Formats.duration(bolt.sum(OfExecutor::cores) / rateOf(bolt)),
                        Formats.percent(load)),
                "Chain it to '%s', if this load is typical.".formatted(source.id()),
                "Less CPU and latency, as those tuples no longer cross between threads.",
                1));
      }
    }
    return findings;
  }

  /** For the first follower of a chain whose one thread sets the pace. */
  static Optional<Finding> overloaded(Component bolt, ObservedTopology topology, Advice advice) {
    List<Component> chain = topology.chainOf(bolt);
    if (chain.indexOf(bolt) != 1) {
      return Optional.empty();
    }
    var shares =
        chain.stream().mapToDouble(member -> member.max(Component::busy)).summaryStatistics();
    double busy = shares.getSum();
    double speedup = Math.min(busy / shares.getMax(), topology.cpuHeadroom());
    if (busy < Component.SATURATED
        || speedup < LEAST_SPEEDUP_TO_SPLIT
        || busy * bolt.size() < rateOf(bolt) * LEAST_SECONDS_TO_SPLIT) {
      return Optional.empty();
    }
    chain.stream().skip(1).forEach(member -> advice.chain(member.id(), false));
    String members =
        chain.stream()
            .map(
                member ->
                    "'%s' %s".formatted(member.id(), Formats.percent(member.max(Component::busy))))
            .collect(Collectors.joining(", "));
    return Optional.of(
        Finding.withSpeedup(
            Kind.OVERLOADED_CHAIN,
            bolt,
            "Its chain's thread is busy %s of the time: %s."
                .formatted(Formats.percent(busy), members),
            "Give each its own thread again.",
            speedup));
  }

  private static boolean isQuick(Component bolt) {
    return rateOf(bolt) >= LEAST_TUPLES_A_SECOND * bolt.size()
        && bolt.sum(OfExecutor::cores) <= rateOf(bolt) * MAX_CPU_SECONDS_A_TUPLE;
  }

  /** One that acks later may wait on other threads or in a child process, out of sight. */
  private static boolean neverWaits(Component member) {
    return !member.isInternal()
        && member.partOfWork(Activity.WAITING, Activity.LOCKED_OUT) <= MAX_WAITING
        && member.executors().stream().allMatch(executor -> executor.holdings().isEmpty());
  }

  /** The part of a component's emits that its busiest executor makes. */
  private static double busiestShare(Component source) {
    double all = source.sum(executor -> executor.perSecond().emitted());
    return all == 0 ? 1 : source.max(executor -> executor.perSecond().emitted()) / all;
  }

  private static double loadOf(List<Component> chain) {
    return chain.stream().mapToDouble(member -> member.max(Component::load)).sum();
  }

  private static double rateOf(Component bolt) {
    return bolt.sum(executor -> executor.perSecond().executed());
  }
}
