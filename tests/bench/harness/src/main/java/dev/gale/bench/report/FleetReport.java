package dev.gale.bench.report;

import dev.gale.bench.engine.Contender;
import dev.gale.bench.process.ProcessTree;
import dev.gale.bench.trial.FleetMeasurement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;

/** The fleets that have run, as a Markdown table with a column for each. */
public final class FleetReport {
  private final List<Column> columns = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  private record Column(Contender contender, FleetMeasurement fleet) {
    int size() {
      return fleet.topologies().size();
    }

    double mebibytes() {
      return ProcessTree.total(fleet.mebibytes());
    }
  }

  public void add(Contender contender, FleetMeasurement fleet) {
    Column column = new Column(contender, fleet);
    columns.add(column);
    if (!fleet.problems().isEmpty()) {
      addFailure(
          contender,
          column.size(),
          "wrong output in %d, such as %s"
              .formatted(fleet.problems().size(), fleet.problems().get(0)));
    }
  }

  public void addFailure(Contender contender, int size, String reason) {
    failures.add("\nFAILED: " + title(contender, size) + ": " + reason + "\n");
  }

  public boolean allRight() {
    return failures.isEmpty();
  }

  /** One fleet's main figures on one line. */
  public static String summary(FleetMeasurement fleet) {
    return "%s cores, %s MiB, %s of %s tuples/s acked, all acking after %d s"
        .formatted(
            Report.twoPlaces(ProcessTree.total(fleet.cores())),
            whole(ProcessTree.total(fleet.mebibytes())),
            whole(fleet.ackedPerSecond()),
            whole(fleet.offeredPerSecond()),
            fleet.startUp().toSeconds());
  }

  /** The table, followed by the fleets that failed. */
  public String table() {
    return row("topologies", column -> title(column.contender(), column.size()))
        + "|---|"
        + "--:|".repeat(columns.size())
        + "\n"
        + byKind(
            "cores", FleetMeasurement::cores, cores -> String.format(Locale.ROOT, "%.3f", cores))
        + byKind("MiB", FleetMeasurement::mebibytes, FleetReport::whole)
        + row("MiB for each further worker", this::mebibytesForEachFurtherWorker)
        + fleetRow("s until all are acking", fleet -> tenths(fleet.startUp().toMillis() / 1e3))
        + fleetRow("tuples/s offered", fleet -> whole(fleet.offeredPerSecond()))
        + fleetRow("tuples/s acked", fleet -> whole(fleet.ackedPerSecond()))
        + fleetRow("tuples/s acked in the slowest", fleet -> tenths(fleet.slowestAckedPerSecond()))
        + fleetRow("tuples failed", fleet -> Long.toString(fleet.failed()))
        + fleetRow("keeps up", fleet -> fleet.keepsUp() ? "yes" : "no")
        + fleetRow("p99 ms, complete, polling", fleet -> tenths(fleet.completeP99Millis(false)))
        + fleetRow("p99 ms, complete, Kafka", fleet -> tenths(fleet.completeP99Millis(true)))
        + fleetRow("p99 ms, due to sink, polling", fleet -> tenths(fleet.dueToSinkP99Millis()))
        + fleetRow("output", fleet -> fleet.problems().isEmpty() ? "right" : "FAILED")
        + String.join("", failures);
  }

  /** A row for the total, and one for each kind of process. */
  private String byKind(
      String label,
      Function<FleetMeasurement, Map<String, Double>> figures,
      DoubleFunction<String> format) {
    StringBuilder rows = new StringBuilder();
    rows.append(fleetRow(label, fleet -> format.apply(ProcessTree.total(figures.apply(fleet)))));
    List<String> kinds =
        columns.stream()
            .flatMap(column -> figures.apply(column.fleet()).keySet().stream())
            .distinct()
            .sorted()
            .toList();
    for (String kind : kinds) {
      rows.append(
          fleetRow(
              label + ", " + kind,
              fleet -> {
                Double figure = figures.apply(fleet).get(kind);
                return figure == null ? Report.NONE : format.apply(figure);
              }));
    }
    return rows.toString();
  }

  /** What the whole cluster has grown by since the same engine's smallest fleet. */
  private String mebibytesForEachFurtherWorker(Column column) {
    return columns.stream()
        .filter(other -> other.contender() == column.contender() && other.size() < column.size())
        .min(Comparator.comparingInt(Column::size))
        .map(least -> (column.mebibytes() - least.mebibytes()) / (column.size() - least.size()))
        .map(FleetReport::whole)
        .orElse(Report.NONE);
  }

  private String fleetRow(String label, Function<FleetMeasurement, String> cell) {
    return row(label, cell.compose(Column::fleet));
  }

  private String row(String label, Function<Column, String> cell) {
    List<String> cells = new ArrayList<>(List.of(label));
    columns.stream().map(cell).forEach(cells::add);
    return Report.line(cells);
  }

  private static String title(Contender contender, int size) {
    return size + " on " + contender;
  }

  private static String tenths(OptionalDouble value) {
    return value.isEmpty() ? Report.NONE : tenths(value.getAsDouble());
  }

  private static String tenths(double value) {
    return String.format(Locale.ROOT, "%,.1f", value);
  }

  private static String whole(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }
}
