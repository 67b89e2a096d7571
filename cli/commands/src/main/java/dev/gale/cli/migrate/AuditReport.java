package dev.gale.cli.migrate;

import static dev.gale.cli.migrate.Layout.element;
import static dev.gale.cli.migrate.Layout.word;
import static java.util.stream.Collectors.joining;

import dev.gale.guard.TerminalText;
import dev.gale.link.check.Audit;
import dev.gale.link.check.Audit.Verdict;
import dev.gale.link.check.Gap;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The audits of some jars, in the three forms that {@code gale check} prints. */
public record AuditReport(List<Audit> audits) implements Report {
  private static final List<String> COLUMNS = List.of("Jar", "Verdict", "Storm", "Mains", "Uses");

  @Override
  public boolean hasFailures() {
    return count(Verdict.FAILS) > 0;
  }

  @Override
  public String asJson() throws IOException {
    return Layout.json(audits);
  }

  @Override
  public String asText() {
    StringBuilder text = new StringBuilder(Layout.textTable(COLUMNS, rows()));
    for (Audit audit : audits) {
      if (!audit.reasons().isEmpty()) {
        text.append('\n').append(audit.jar()).append('\n');
      }
      audit.reasons().forEach(reason -> text.append(Layout.text(reason)));
    }
    return TerminalText.of(text + "\n" + summary() + "\n");
  }

  @Override
  public String asHtml() {
    return Layout.page(
        "Gale check",
        summary(),
        COLUMNS,
        rows(),
        audits.stream().map(AuditReport::detailsOf).toList());
  }

  private List<List<String>> rows() {
    return audits.stream().map(AuditReport::cellsOf).toList();
  }

  private static String detailsOf(Audit audit) {
    StringBuilder page = new StringBuilder();
    if (!audit.storm().isEmpty()) {
      page.append(
          element("p", "Built for Storm %s, from %s.".formatted(audit.storm(), audit.evidence())));
    }
    audit.reasons().forEach(reason -> page.append(Layout.html(reason)));
    addList("Topology mains", audit.mains(), page);
    addList(
        "Missing, in code that may run",
        audit.reachableGaps().stream().map(Gap::toString).toList(),
        page);
    addList(
        "Missing from Storm, in dead code",
        audit.deadGaps().stream().map(Gap::toString).toList(),
        page);
    return page.toString();
  }

  private static void addList(String title, List<String> items, StringBuilder page) {
    if (!items.isEmpty()) {
      page.append("<details>")
          .append(element("summary", title + " (" + items.size() + ")"))
          .append("<ul>");
      items.forEach(item -> page.append(element("li", item)));
      page.append("</ul></details>\n");
    }
  }

  private static List<String> cellsOf(Audit audit) {
    String uses =
        Stream.of(audit.features(), audit.connectors(), audit.interpreters())
            .flatMap(List::stream)
            .collect(joining(", "));
    return List.of(
        audit.jar(),
        word(audit.verdict()),
        audit.storm(),
        Integer.toString(audit.mains().size()),
        uses);
  }

  private String summary() {
    return "Jars that run: %d. To review: %d. That fail: %d."
        .formatted(count(Verdict.RUNS), count(Verdict.REVIEW), count(Verdict.FAILS));
  }

  private long count(Verdict verdict) {
    return audits.stream().filter(audit -> audit.verdict() == verdict).count();
  }
}
