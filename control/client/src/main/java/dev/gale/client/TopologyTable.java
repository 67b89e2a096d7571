package dev.gale.client;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.generated.TopologySummary;

/** The output of {@code storm list}, to the column, since scripts parse it. */
record TopologyTable(List<TopologySummary> topologies) {
  private static final int RULE_LENGTH = 88;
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

  void printText(PrintStream out) {
    if (topologies.isEmpty()) {
      out.println("No topologies running.");
      return;
    }
    printRow(out, HEADINGS);
    out.println("-".repeat(RULE_LENGTH));
    topologies.forEach(topology -> printRow(out, cells(topology)));
    // Such as why a rebalance failed. Storm's table has no column for it.
    topologies.stream()
        .filter(TopologySummary::is_set_sched_status)
        .forEach(each -> Progress.CONSOLE.warn("{}: {}", each.get_name(), each.get_sched_status()));
  }

  void printJson(PrintStream out) {
    out.println(Json.of(topologies.stream().map(TopologyTable::asObject).toList()));
  }

  private static void printRow(PrintStream out, List<?> cells) {
    out.printf(Locale.ROOT, "%-20s %-10s %-10s %-12s %-12s %-20s %-20s\n", cells.toArray());
  }

  private static Map<String, Object> asObject(TopologySummary topology) {
    List<?> cells = cells(topology);
    Map<String, Object> object = new LinkedHashMap<>();
    JSON_KEYS.forEach(key -> object.put(key, cells.get(object.size())));
    object.put("notice", topology.get_sched_status());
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
