package dev.gale.nimbus.health;

import dev.gale.control.Usage;
import dev.gale.control.WorkerReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** What the JVMs of some workers take together. One that several of them run in counts once. */
public record Footprint(List<Usage> processes) {

  /** Of the topologies' workers that run and that {@code which} accepts. */
  public static Footprint of(Collection<TopologyHealth> topologies, Predicate<WorkerReport> which) {
    Map<String, Usage> byProcess = new HashMap<>();
    for (TopologyHealth topology : topologies) {
      for (WorkerReport report : topology.reports()) {
        Usage usage = report.usage();
        if (usage != null && topology.hasAllWorkers() && which.test(report)) {
          byProcess.put(usage.pid() + "@" + report.host(), usage);
        }
      }
    }
    return new Footprint(new ArrayList<>(byProcess.values()));
  }

  public static Footprint of(Collection<TopologyHealth> topologies) {
    return of(topologies, report -> true);
  }

  public double cores() {
    return processes.stream().mapToDouble(Usage::cores).sum();
  }

  public long sum(ToLongFunction<Usage> figure) {
    return processes.stream().mapToLong(figure).sum();
  }
}
