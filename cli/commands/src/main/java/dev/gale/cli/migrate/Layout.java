package dev.gale.cli.migrate;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.gale.link.check.Audit.Reason;
import dev.gale.link.check.Audit.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** What the reports share: a table whose second column is a verdict, and the reasons for those. */
final class Layout {
  private static final String STYLE =
      """
      body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 75rem; padding: 0 1rem; }
      table { border-collapse: collapse; width: 100%; }
      th, td { border-bottom: 1px solid #8884; padding: .4rem .6rem; text-align: left; vertical-align: top; }
      td, li, h2 { overflow-wrap: anywhere; }
      td:nth-child(n+2):nth-child(-n+4) { white-space: nowrap; }
      pre { white-space: pre-wrap; }
      h2 { font-size: 1.1rem; margin-top: 2rem; }
      .runs { color: #1a7f37; } .review { color: #9a6700; } .fails { color: #cf222e; }
      """;

  private Layout() {}

  static String json(Object report) throws IOException {
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(report) + "\n";
  }

  static String textTable(List<String> columns, List<List<String>> cells) {
    List<List<String>> rows = Stream.concat(Stream.of(columns), cells.stream()).toList();
    String format =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    "%-" + rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(1) + "s")
            .collect(joining("  "));
    return rows.stream()
        .map(row -> format.formatted(row.toArray()).stripTrailing() + "\n")
        .collect(joining());
  }

  static String text(Reason reason) {
    String fix = reason.fix().isEmpty() ? "" : "    Fix: " + reason.fix() + "\n";
    return "  %s: %s\n%s".formatted(word(reason.verdict()), reason.problem(), fix);
  }

  /** {@code details} has the HTML that each row links to. */
  static String page(
      String title,
      String summary,
      List<String> columns,
      List<List<String>> rows,
      List<String> details) {
    StringBuilder page =
        new StringBuilder("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n");
    page.append(element("title", title)).append("<style>\n").append(STYLE).append("</style>\n");
    page.append(element("h1", title)).append(element("p", summary)).append("<table>\n<tr>");
    columns.forEach(column -> page.append(element("th", column)));
    for (int i = 0; i < rows.size(); i++) {
      List<String> cells = rows.get(i);
      page.append("<tr><td><a href=\"#row%d\">%s</a></td>".formatted(i, escapeHtml4(cells.get(0))));
      page.append("<td class=\"%1$s\">%1$s</td>".formatted(cells.get(1)));
      cells.stream().skip(2).forEach(cell -> page.append(element("td", cell)));
    }
    page.append("</table>\n");
    for (int i = 0; i < rows.size(); i++) {
      page.append("<h2 id=\"row%d\">%s</h2>\n".formatted(i, escapeHtml4(rows.get(i).get(0))));
      page.append(details.get(i));
    }
    return page.append("</html>\n").toString();
  }

  static String html(Reason reason) {
    String fix = reason.fix().isEmpty() ? "" : "<br>Fix: " + escapeHtml4(reason.fix());
    return "<p><b class=\"%1$s\">%1$s</b> %2$s%3$s</p>\n"
        .formatted(word(reason.verdict()), escapeHtml4(reason.problem()), fix);
  }

  static String element(String tag, String text) {
    return "<" + tag + ">" + escapeHtml4(text) + "</" + tag + ">\n";
  }

  static String word(Verdict verdict) {
    return verdict.name().toLowerCase(Locale.ROOT);
  }
}
