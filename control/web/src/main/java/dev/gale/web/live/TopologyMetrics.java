package dev.gale.web.live;

import dev.gale.plan.Edge;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.TopologySummary;

/**
 * What a topology is doing now.
 *
 * @param components the user's, in topological order
 * @param history oldest first, and ending with this moment
 */
public record TopologyMetrics(
    TopologySummary summary, Map<String, Load> components, List<Edge> edges, List<Point> history) {
  private static final double SATURATED = 0.85;

  /** The spouts' tuples a second, and their complete latency. */
  public record Point(long millis, double emitted, double acked, double failed, double ackMillis) {}

  public Load spouts() {
    return spoutsAmong(components);
  }

  static Load spoutsAmong(Map<String, Load> components) {
    return new Load(
        components.values().stream()
            .flatMap(load -> load.executors().stream())
            .filter(rates -> rates.executor().isSpout())
            .toList());
  }

  /** A bolt that cannot keep up, and not because a later one holds it back. */
  public Optional<String> bottleneck() {
    return components.entrySet().stream()
        .filter(bolt -> bolt.getValue().holdsSendersBack() || bolt.getValue().busy() >= SATURATED)
        .filter(bolt -> !isHeldBack(bolt.getKey()))
        .max(Comparator.comparingDouble(b -> b.getValue().busy() + b.getValue().queueFill()))
        .map(Map.Entry::getKey);
  }

  /** Whether a component that it sends to has too many tuples waiting. */
  public boolean isHeldBack(String component) {
    return edges.stream()
        .filter(edge -> edge.from().equals(component) && edge.kind() != Edge.Kind.FEEDBACK)
        .map(edge -> components.get(edge.to()))
        .anyMatch(target -> target != null && target.holdsSendersBack());
  }
}
