package dev.gale.cli.migrate;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.gale.link.check.Audit;
import dev.gale.link.check.Audit.Verdict;
import dev.gale.link.check.Gap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** The audits of some jars, in the three forms that {@code gale check} prints. */
public record AuditReport(List<Audit> audits) {
  private static final List<String> COLUMNS = List.of("Jar", "Verdict", "Storm", "Mains", "Uses");
  private static final String STYLE =
      """
      body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 75rem; padding: 0 1rem; }
      table { border-collapse: collapse; width: 100%; }
      th, td { border-bottom: 1px solid #8884; padding: .4rem .6rem; text-align: left; vertical-align: top; }
      td, li, h2 { overflow-wrap: anywhere; }
      td:nth-child(n+2):nth-child(-n+4) { white-space: nowrap; }
      h2 { font-size: 1.1rem; margin-top: 2rem; }
      .runs { color: #1a7f37; } .review { color: #9a6700; } .fails { color: #cf222e; }
      """;

  public boolean hasFailures() {
    return count(Verdict.FAILS) > 0;
  }

  public String asJson() throws IOException {
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(audits) + "\n";
  }

  public String asText() {
    List<List<String>> rows = new ArrayList<>(List.of(COLUMNS));
    audits.forEach(audit -> rows.add(cellsOf(audit)));
    String format =
        IntStream.range(0, COLUMNS.size())
            .mapToObj(
                i ->
                    "%-" + rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(1) + "s")
            .collect(joining("  "));
    StringBuilder text = new StringBuilder();
    rows.forEach(row -> text.append(format.formatted(row.toArray()).stripTrailing()).append('\n'));
    for (Audit audit : audits) {
      if (!audit.reasons().isEmpty()) {
        text.append('\n').append(audit.jar()).append('\n');
      }
      for (Audit.Reason reason : audit.reasons()) {
        text.append(
            "  %s: %s\n    Fix: %s\n"
                .formatted(word(reason.verdict()), reason.problem(), reason.fix()));
      }
    }
    // A jar's names must not steer a terminal.
    return (text + "\n" + summary() + "\n").replaceAll("[\\p{Cntrl}&&[^\\n]]", "?");
  }

  public String asHtml() {
    StringBuilder page = new StringBuilder();
    page.append(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Gale check</title>\n");
    page.append("<style>\n").append(STYLE).append("</style>\n<h1>Gale check</h1>\n");
    page.append(element("p", summary())).append("<table>\n<tr>");
    COLUMNS.forEach(column -> page.append(element("th", column)));
    for (int i = 0; i < audits.size(); i++) {
      List<String> cells = cellsOf(audits.get(i));
      page.append("<tr><td><a href=\"#jar%d\">%s</a></td>".formatted(i, escapeHtml4(cells.get(0))));
      page.append("<td class=\"")
          .append(cells.get(1))
          .append("\">")
          .append(cells.get(1))
          .append("</td>");
      cells.stream().skip(2).forEach(cell -> page.append(element("td", cell)));
    }
    page.append("</table>\n");
    for (int i = 0; i < audits.size(); i++) {
      page.append("<h2 id=\"jar%d\">%s</h2>\n".formatted(i, escapeHtml4(audits.get(i).jar())));
      addDetails(audits.get(i), page);
    }
    return page.append("</html>\n").toString();
  }

  private static void addDetails(Audit audit, StringBuilder page) {
    if (!audit.storm().isEmpty()) {
      page.append(
          element("p", "Built for Storm %s, from %s.".formatted(audit.storm(), audit.evidence())));
    }
    for (Audit.Reason reason : audit.reasons()) {
      String word = word(reason.verdict());
      page.append(
          "<p><b class=\"%s\">%s</b> %s<br>Fix: %s</p>\n"
              .formatted(word, word, escapeHtml4(reason.problem()), escapeHtml4(reason.fix())));
    }
    addList("Topology mains", audit.mains(), page);
    addList(
        "Missing, in code that may run",
        audit.reachableGaps().stream().map(Gap::toString).toList(),
        page);
    addList(
        "Missing from Storm, in dead code",
        audit.deadGaps().stream().map(Gap::toString).toList(),
        page);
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

  private static String element(String tag, String text) {
    return "<" + tag + ">" + escapeHtml4(text) + "</" + tag + ">\n";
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

  private static String word(Verdict verdict) {
    return verdict.name().toLowerCase(Locale.ROOT);
  }
}
