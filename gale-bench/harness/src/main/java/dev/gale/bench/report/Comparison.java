package dev.gale.bench.report;

import dev.gale.bench.topology.Case;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** A metric on which a case is judged, and the goal, if any, for Gale's figure over Storm's. */
record Comparison(Metric metric, OptionalDouble goal) {

  private static final Set<Case> ACKED_THROUGHPUT =
      Set.of(Case.RELAY_ACKED, Case.WORD_COUNT_ACKED, Case.FIVE_STAGES_ACKED);

  /** With several processes, only acked throughput has a goal. */
  static List<Comparison> of(Case benchmarkCase, int workers) {
    boolean hasGoal = workers == 1 || ACKED_THROUGHPUT.contains(benchmarkCase);
    return of(benchmarkCase).stream()
        .map(c -> hasGoal ? c : new Comparison(c.metric, OptionalDouble.empty()))
        .toList();
  }

  static List<Comparison> of(Case benchmarkCase) {
    return switch (benchmarkCase) {
      case RELAY_ACKED, WORD_COUNT_ACKED, FIVE_STAGES_ACKED, STATEFUL_WORD_COUNT -> throughput(4);
      case RELAY_UNACKED, WORD_COUNT_UNACKED, FIVE_STAGES_UNACKED -> throughput(1.5);
      case BLOCKING_BOLTS, TRIDENT_WORD_COUNT, SLIDING_WINDOWS, PYTHON_BOLT -> throughput(0.95);
      case FIXED_RATE, BURSTS ->
          List.of(
              new Comparison(Metric.P50, OptionalDouble.empty()),
              new Comparison(Metric.P99, OptionalDouble.of(1)));
    };
  }

  boolean holds(double ratio) {
    return metric.higherIsBetter() ? ratio >= goal.orElseThrow() : ratio <= goal.orElseThrow();
  }

  private static List<Comparison> throughput(double goal) {
    return List.of(new Comparison(Metric.THROUGHPUT, OptionalDouble.of(goal)));
  }
}
