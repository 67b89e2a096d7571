package dev.gale.profile.tune;

import dev.gale.plan.Shape;
import dev.gale.profile.Formats;
import dev.gale.profile.Load;
import dev.gale.profile.Loads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * A change of shape, with the measurement that it was worked out from.
 *
 * @param notes sentences on what holds the topology back, and is not changed
 */
public record Step(Loads before, Shape target, List<String> notes) {
  /** In the note on a component that lacks only the user's permission. */
  public static final String NEEDS_PERMISSION = "It gets more tasks only if you allow it";

  /** A shorter drain is not worth a warning. */
  private static final double LONG_DRAIN_SECONDS = 2;

  public boolean isEmpty() {
    return target.equals(before.shape());
  }

  /** Whether it gives any component more, or a thread of its own. */
  boolean grows() {
    return target.sizes().keySet().stream().anyMatch(this::grows);
  }

  boolean grows(String component) {
    Shape.Size from = before.shape().sizeOf(component);
    Shape.Size to = target.sizeOf(component);
    return to.executors() > from.executors()
        || to.maxPending() > from.maxPending()
        || (before.loadOf(component).isChained() && !Objects.equals(to.chain(), from.chain()));
  }

  /** A line for each component that changes. */
  public List<String> changes() {
    List<String> lines = new ArrayList<>();
    for (Load load : before.components()) {
      Shape.Size from = before.shape().sizes().get(load.id());
      if (from != null && !from.equals(target.sizeOf(load.id()))) {
        Shape.Size to = target.sizeOf(load.id());
        StringJoiner line = new StringJoiner(", ", load.id() + ": ", "");
        note(line, "executors", from.executors(), to.executors());
        note(line, "tasks", from.tasks(), to.tasks());
        note(line, "max pending", from.maxPending(), to.maxPending());
        if (!Objects.equals(from.chain(), to.chain())) {
          line.add("not chained");
        }
        lines.add(line + " (busy " + Formats.percent(load.busiest()) + " of the time)");
      }
    }
    return lines;
  }

  private static void note(StringJoiner line, String what, int from, int to) {
    if (from != to) {
      line.add("%s %d -> %d".formatted(what, from, to));
    }
  }

  /** What the user should know before agreeing to it. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    warnings.add(
        "Each step restarts the workers, as a rebalance does. Managed state and offsets are kept,"
            + " and what else is in a task's memory is lost.");
    if (target.sizes().entrySet().stream()
        .anyMatch(to -> to.getValue().tasks() != before.shape().sizeOf(to.getKey()).tasks())) {
      warnings.add("More tasks give new task ids to the components whose names sort later.");
    }
    double drain = before.components().stream().mapToDouble(Load::queuedSeconds).max().orElse(0);
    if (drain >= LONG_DRAIN_SECONDS) {
      warnings.add(
          "The spouts first stop for about %s s, while the bolts finish their queues."
              .formatted(Formats.number(Math.rint(drain))));
    }
    return warnings;
  }

  public double throughput() {
    return Verdict.throughput(before, before);
  }
}
