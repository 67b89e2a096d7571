package dev.gale.explain;

import dev.gale.bridge.client.Explainer;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.Settings;
import dev.gale.guard.TerminalText;
import dev.gale.nimbus.admission.DaemonFeatures;
import dev.gale.nimbus.admission.JvmSettings;
import dev.gale.plan.Edge;
import dev.gale.plan.Plan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A topology's plan, for people and for Graphviz. */
public final class Explanation {
  static final int OWN_ZOOKEEPER_PORT = Explainer.OWN_ZOOKEEPER_PORT;

  private final Plan plan;
  private final Hosting hosting;
  private final List<Component> components;
  private final StringBuilder out = new StringBuilder();

  private Explanation(Plan plan, Hosting hosting) {
    this.plan = plan;
    this.hosting = hosting;
    components = Component.allOf(plan);
  }

  public static String of(Plan plan, Hosting hosting, boolean asGraphviz) {
    Explanation explanation = new Explanation(plan, hosting);
    if (asGraphviz) {
      explanation.draw();
    } else {
      explanation.describe();
    }
    // Names are the topology's text, which must not steer a terminal.
    return TerminalText.of(explanation.out.toString());
  }

  /** Those that remain if it keeps the ids that it had on Storm. */
  public static List<String> risksOfMigrating(Plan plan) {
    return new CutOver(plan, Component.allOf(plan)).risks;
  }

  private void describe() {
    out.append("Topology '").append(plan.name()).append("'\n");
    out.append(
        "Flink slots: %d. Executors: %d. Tasks: %d.\n"
            .formatted(
                plan.workers(),
                plan.numberedExecutors().size(),
                plan.numberedExecutors().stream().mapToInt(e -> e.tasks().size()).sum()));
    out.append("\nGraph\n");
    for (Component component : components) {
      out.append(
          "  %s %s (%s): %s, %s (%s)\n"
              .formatted(
                  component.isSpout() ? "spout" : "bolt",
                  component.id(),
                  component.mainClass(),
                  count(component.executors().size(), "executor"),
                  count(component.taskCount(), "task"),
                  component.taskIds()));
      for (Component.Input input : component.inputs()) {
        String loop = closesLoop(input, component) ? ", closes a loop" : "";
        String chained =
            plan.chains().leaderOf(component.id()).equals(Optional.of(input.from()))
                ? ", chained"
                : "";
        out.append("    <- %s (%s%s%s)\n".formatted(input.from(), input.label(), loop, chained));
      }
    }
    CutOver cutOver = new CutOver(plan, components);
    section("Guarantee", cutOver.guarantees, "");
    section("Offsets", cutOver.offsets, "None that Gale knows of: the spouts' own code decides.");
    section("Settings with no effect", withoutEffect(), "None in the topology's config.");
    section(
        "Cut-over risks",
        Stream.concat(cutOver.risksOfNewIds.stream(), cutOver.risks.stream()).toList(),
        "None found.");
  }

  /** It begins with a submit's own warnings, so that the two cannot disagree. */
  private List<String> withoutEffect() {
    Map<String, Object> conf = plan.submission().conf();
    Set<String> lines = new LinkedHashSet<>(JvmSettings.check(hosting, plan));
    lines.addAll(new DaemonFeatures(conf).withoutEffect(hosting));
    Settings.of(Settings.SUBMITTED, conf)
        .misspeltKeys()
        .forEach((key, meant) -> lines.add("%s: unknown. Did you mean %s?".formatted(key, meant)));
    return List.copyOf(lines);
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private boolean closesLoop(Component.Input input, Component component) {
    return plan.edges().contains(new Edge(input.from(), component.id(), Edge.Kind.FEEDBACK));
  }

  private void section(String title, List<String> lines, String ifNone) {
    out.append('\n').append(title).append('\n');
    (lines.isEmpty() ? List.of(ifNone) : lines)
        .forEach(line -> out.append("  ").append(line).append('\n'));
  }

  private void draw() {
    Function<String, String> quoted =
        text -> '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    out.append("digraph ").append(quoted.apply(plan.name())).append(" {\n  rankdir=LR;\n");
    for (Component component : components) {
      String id = quoted.apply(component.id());
      out.append(
          "  %s [shape=%s, label=%s];\n"
              .formatted(
                  id,
                  component.isSpout() ? "ellipse" : "box",
                  quoted.apply(component.id() + "\ntask " + component.taskIds())));
      for (Component.Input input : component.inputs()) {
        out.append(
            "  %s -> %s [label=%s];\n"
                .formatted(quoted.apply(input.from()), id, quoted.apply(input.label())));
      }
    }
    out.append("}\n");
  }
}
