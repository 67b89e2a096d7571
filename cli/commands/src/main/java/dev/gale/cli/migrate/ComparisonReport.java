package dev.gale.cli.migrate;

import dev.gale.bridge.client.Comparison;
import dev.gale.bridge.client.Comparison.Finding;
import dev.gale.bridge.client.Comparison.Verdict;
import dev.gale.guard.TerminalText;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A comparison, in the forms that {@code gale compare} prints. */
public record ComparisonReport(Comparison comparison) {
  private static final List<String> COLUMNS =
      List.of("Component", "Compared", "Storm", "Gale", "Verdict");

  /** A spout's acks prove nothing, since bolts that do not run ack too. */
  public boolean hasComparedAny() {
    return comparison.findings().stream()
        .filter(finding -> !finding.component().startsWith("$"))
        .filter(finding -> !comparison.recorded().containsKey(finding.component()))
        .anyMatch(
            finding -> finding.verdict() == Verdict.SAME || finding.verdict() == Verdict.DIFFERS);
  }

  public String asJson() throws IOException {
    return Layout.json(comparison);
  }

  public String asText() {
    StringBuilder text = new StringBuilder();
    comparison
        .recorded()
        .forEach((id, count) -> text.append("Recorded %d tuples of '%s'.\n".formatted(count, id)));
    text.append('\n');
    text.append(Layout.textTable(COLUMNS, comparison.findings().stream().map(this::row).toList()));
    for (Finding finding : comparison.findings()) {
      if (finding.verdict() == Verdict.DIFFERS) {
        text.append("\n'%s', %s:\n".formatted(finding.component(), finding.subject()));
        finding.examples().forEach(example -> text.append("  ").append(example).append('\n'));
      }
    }
    text.append('\n');
    comparison
        .notRun()
        .forEach((id, why) -> text.append("'%s' did not run: %s.\n".formatted(id, why)));
    Comparison.Cost cost = comparison.cost();
    if (cost != null) {
      text.append(
          String.format(
              Locale.ROOT,
              "CPU for each tuple of a spout: %.1f µs on Storm, %.1f µs on Gale.\nLive heap: %d MB on Storm, %d MB on Gale.\n",
              cost.stormMicros(),
              cost.galeMicros(),
              cost.stormHeapMb(),
              cost.galeHeapMb()));
    }
    return TerminalText.of(text.append(summary()).append('\n').toString());
  }

  private List<String> row(Finding finding) {
    String verdict = finding.verdict().name().toLowerCase(Locale.ROOT);
    return List.of(
        finding.component(),
        finding.subject(),
        String.valueOf(finding.onStorm()),
        String.valueOf(finding.onGale()),
        finding.why().isEmpty() ? verdict : verdict + ": " + finding.why());
  }

  private String summary() {
    long differing = comparison.count(Verdict.DIFFERS);
    if (differing == 0 && !hasComparedAny()) {
      return "Nothing was compared, as no bolt did anything that Storm's two runs agree on.";
    }
    return "%s from %s in '%s'. Same: %d. Vary: %d. Differ: %d. Not run: %d."
        .formatted(
            differing > 0 ? "Gale DIFFERS" : "Gale does not differ",
            comparison.storm(),
            comparison.topology(),
            comparison.count(Verdict.SAME),
            comparison.count(Verdict.VARIES),
            differing,
            comparison.notRun().size());
  }
}
