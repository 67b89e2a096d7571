package dev.gale.explain;

import dev.gale.plan.Edge;
import dev.gale.plan.KafkaSpoutClasses;
import dev.gale.plan.Plan;
import dev.gale.plan.StatePlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.storm.topology.WindowedBoltExecutor;

/** What checkpoints add to the guarantee of a topology that follows them. */
record CheckpointGuarantee(Plan plan, List<Component> components) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "A spout is acked only once a checkpoint holds its tuple's effect. One is taken every %d ms."
            .formatted(StatePlan.intervalOf(plan.submission().conf()).toMillis()));
    for (String bolt : plan.state().managed()) {
      Set<String> upstream = upstreamOf(bolt);
      List<String> doubts =
          components.stream()
              .filter(c -> upstream.contains(c.id()))
              .flatMap(c -> doubtAbout(c).stream())
              .toList();
      lines.add(
          doubts.isEmpty()
              ? "Exactly once for the state of '%s', unless a tuple fails or times out, or a bolt acks it only after a later checkpoint has begun. Writes to other systems happen at least once."
                  .formatted(bolt)
              : "At least once for the state of '%s': %s."
                  .formatted(bolt, String.join("; ", doubts)));
    }
    return lines;
  }

  /** With the bolt itself. */
  private Set<String> upstreamOf(String bolt) {
    Set<String> found = new HashSet<>(Set.of(bolt));
    for (int before = 0; before < found.size(); ) {
      before = found.size();
      plan.edges().stream()
          .filter(edge -> found.contains(edge.to()))
          .map(Edge::from)
          .toList()
          .forEach(found::add);
    }
    return found;
  }

  private Optional<String> doubtAbout(Component component) {
    String why = null;
    if (component.isSpout() && !keepsPosition(component)) {
      why = "is not an at-least-once KafkaSpout of Storm 2, so what it replays may count twice";
    } else if (plan.edges().stream()
        .anyMatch(e -> e.kind() == Edge.Kind.FEEDBACK && e.to().equals(component.id()))) {
      why = "is in a loop";
    } else if (component.holds(Pattern.quote(WindowedBoltExecutor.class.getName()))) {
      why = "has windows, which fire and ack on their own schedule";
    }
    return Optional.ofNullable(why).map(reason -> "'" + component.id() + "' " + reason);
  }

  /**
   * A class's superclasses follow it, so a spout that merely holds a KafkaSpout has Storm's base
   * first.
   */
  private static boolean keepsPosition(Component spout) {
    return spout.classes().stream()
            .filter(name -> name.startsWith("org.apache.storm."))
            .findFirst()
            .filter(KafkaSpoutClasses.SPOUT::equals)
            .isPresent()
        && spout.classes().contains(KafkaSpoutClasses.SIGN_OF_STORM_2)
        && spout.firstOf("AT_MOST_ONCE", "NO_GUARANTEE").isEmpty();
  }
}
