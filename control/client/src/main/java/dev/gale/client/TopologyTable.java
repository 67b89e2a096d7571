package dev.gale.client;

import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.calls.HealthCall.Entry;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.generated.TopologySummary;

/**
 * The output of {@code storm list}, to the column, since scripts parse it. What Gale adds goes to
 * the console, but for one more column at a terminal.
 */
record TopologyTable(List<Entry> topologies) {
  private static final int RULE_LENGTH = 88;
  private static final int STACK_LINES = 8;

  private static final List<String> HEADINGS =
      List.of(
          "Topology_name",
          "Status",
          "Num_tasks",
          "Num_workers",
          "Uptime_secs",
          "Topology_Id",
          "Owner");
  private static final List<String> JSON_KEYS =
      List.of("name", "status", "tasks", "workers", "uptimeSeconds", "id", "owner");

  void printText(PrintStream out, boolean isTerminal) {
    if (topologies.isEmpty()) {
      out.println("No topologies running.");
      return;
    }
    if (isTerminal) {
      printWithHealth(out);
    } else {
      out.println(row(HEADINGS));
      out.println("-".repeat(RULE_LENGTH));
      topologies.forEach(topology -> out.println(row(cells(topology.summary()))));
      tellOfTheWell();
    }
    topologies.forEach(TopologyTable::tellOfTrouble);
  }

  private void printWithHealth(PrintStream out) {
    List<String> rows =
        topologies.stream().map(each -> row(cells(each.summary())).strip()).toList();
    String headings = row(HEADINGS).strip();
    int width = rows.stream().mapToInt(String::length).reduce(headings.length(), Math::max) + 2;
    out.println(headings + " ".repeat(width - headings.length()) + "Health");
    out.println("-".repeat(width + "Health".length()));
    for (int i = 0; i < rows.size(); i++) {
      String health = topologies.get(i).verdict().health().label();
      out.println(rows.get(i) + " ".repeat(width - rows.get(i).length()) + health);
    }
  }

  private void tellOfTheWell() {
    topologies.stream()
        .filter(each -> each.verdict().health().isWell())
        .collect(
            Collectors.groupingBy(
                each -> each.verdict().health(),
                TreeMap::new,
                Collectors.mapping(each -> each.summary().get_name(), Collectors.joining(", "))))
        .forEach((health, names) -> Progress.CONSOLE.info("{}: {}", health.label(), names));
  }

  private static void tellOfTrouble(Entry topology) {
    String name = topology.summary().get_name();
    Verdict verdict = topology.verdict();
    if (!verdict.health().isWell()) {
      Progress.CONSOLE.warn("{} is {}{}", name, verdict.toLine(), topOfStack(verdict));
    }
    // Such as why a rebalance failed.
    if (topology.summary().is_set_sched_status()) {
      Progress.CONSOLE.warn("{}: {}", name, topology.summary().get_sched_status());
    }
  }

  /** The frames above Gale's own. */
  private static String topOfStack(Verdict verdict) {
    String stack = verdict.stack();
    return stack == null
        ? ""
        : stack
            .lines()
            .filter(line -> line.startsWith("\tat "))
            .takeWhile(frame -> !frame.contains("dev.gale.runtime.executor."))
            .limit(STACK_LINES)
            .map(frame -> "\n    " + frame.strip())
            .collect(Collectors.joining());
  }

  void printJson(PrintStream out) {
    out.println(Json.of(topologies.stream().map(TopologyTable::asObject).toList()));
  }

  private static String row(List<?> cells) {
    return String.format(Locale.ROOT, "%-20s %-10s %-10s %-12s %-12s %-20s %-20s", cells.toArray());
  }

  private static Map<String, Object> asObject(Entry topology) {
    List<?> cells = cells(topology.summary());
    Map<String, Object> object = new LinkedHashMap<>();
    JSON_KEYS.forEach(key -> object.put(key, cells.get(object.size())));
    object.put("notice", topology.summary().get_sched_status());
    object.put("health", topology.verdict().toFields());
    return object;
  }

  private static List<?> cells(TopologySummary topology) {
    return Arrays.asList(
        topology.get_name(),
        topology.get_status(),
        topology.get_num_tasks(),
        topology.get_num_workers(),
        topology.get_uptime_secs(),
        topology.get_id(),
        topology.get_owner());
  }
}
