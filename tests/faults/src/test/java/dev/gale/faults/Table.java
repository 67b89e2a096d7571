package dev.gale.faults;

import dev.gale.faults.check.Audit.Figures;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;

/** The figures of a run, in Markdown. */
public final class Table {
  private final Map<Fault, List<List<Figures>>> runsByKind = new EnumMap<>(Fault.class);

  /** Those of the stateless topology, and then of any stateful one. */
  void add(Fault fault, List<Figures> figures) {
    runsByKind.computeIfAbsent(fault, kind -> new ArrayList<>()).add(figures);
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            """
            Median (and largest) of each kind:

            | Fault | Times | Pause, s | Duplicates | Pause with state, s |
            |---|--:|--:|--:|--:|
            """);
    runsByKind.forEach(
        (fault, runs) ->
            text.append(
                "| %s | %d | %s | %s | %s |\n"
                    .formatted(
                        fault.label(),
                        runs.size(),
                        pauses(runs, 0),
                        cell("%.0f", runs.stream().mapToDouble(run -> run.get(0).duplicates())),
                        runs.get(0).size() > 1 ? pauses(runs, 1) : "")));
    return text.toString();
  }

  private static String pauses(List<List<Figures>> runs, int topology) {
    return cell(
        "%.1f", runs.stream().mapToDouble(run -> run.get(topology).pause().toMillis() / 1e3));
  }

  private static String cell(String format, DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    return String.format(
        Locale.ROOT, format + " (" + format + ")", median, sorted[sorted.length - 1]);
  }
}
