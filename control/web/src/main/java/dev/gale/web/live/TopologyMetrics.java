package dev.gale.web.live;

import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.control.Recent;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.plan.Edge;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.generated.TopologySummary;

/**
 * What a topology is doing now.
 *
 * @param components the user's, in topological order
 * @param history oldest first, with a point for each {@link #STEP_MILLIS} that is known
 * @param ageMillis of the figures, or -1 if there have been none
 * @param isStale whether they are the last that were seen, and not present ones
 */
public record TopologyMetrics(
    RunningTopology topology,
    Verdict verdict,
    Map<String, Load> components,
    List<Point> history,
    long ageMillis,
    boolean isStale) {
  public static final long STEP_MILLIS = Recent.STEP_MILLIS;

  private static final double SATURATED = 0.85;
  private static final Set<Health> SLOW =
      Set.of(Health.STUCK, Health.BACKED_UP, Health.FAILING_TUPLES);

  /** The spouts' tuples a second, and their complete latency. */
  public record Point(long millis, double emitted, double acked, double failed, double ackMillis) {}

  public TopologySummary summary() {
    return TopologyViews.summary(topology);
  }

  public List<Edge> edges() {
    return topology.plan().edges();
  }

  public double failRate() {
    return spouts().failRate();
  }

  public Load spouts() {
    return new Load(
        components.values().stream()
            .flatMap(load -> load.executors().stream())
            .filter(rates -> rates.executor().isSpout())
            .toList());
  }

  /** A bolt that cannot keep up, and not because a later one holds it back. */
  public Optional<String> bottleneck() {
    if (SLOW.contains(verdict.health()) && verdict.stack() != null) {
      return Optional.ofNullable(verdict.culprit());
    }
    if (isStale) {
      return Optional.empty();
    }
    return components.entrySet().stream()
        .filter(bolt -> bolt.getValue().holdsSendersBack() || bolt.getValue().busy() >= SATURATED)
        .filter(bolt -> !isHeldBack(bolt.getKey()))
        .max(Comparator.comparingDouble(b -> b.getValue().busy() + b.getValue().queueFill()))
        .map(bolt -> busiestOnThreadOf(bolt.getKey()));
  }

  /** A chain has one queue, its leader's, whichever of its bolts is slow. */
  private String busiestOnThreadOf(String bolt) {
    return topology.plan().chains().around(bolt).stream()
        .max(
            Comparator.comparingDouble(
                id -> components.getOrDefault(id, new Load(List.of())).busy()))
        .orElse(bolt);
  }

  /** Whether a component that it sends to has too many tuples waiting. */
  public boolean isHeldBack(String component) {
    return edges().stream()
        .filter(edge -> edge.from().equals(component) && edge.kind() != Edge.Kind.FEEDBACK)
        .map(edge -> components.get(edge.to()))
        .anyMatch(target -> target != null && target.holdsSendersBack());
  }
}
