package dev.gale.bench.trial;

import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.process.BenchmarkException;
import java.util.List;

/** The snapshots with which all worker processes answered one request. */
record Reading(List<Snapshot> processes) {
  <T extends TaskReport> List<T> tasks(Class<T> kind) {
    return processes.stream().flatMap(process -> process.tasks(kind).stream()).toList();
  }

  Snapshot process(long pid) {
    return processes.stream()
        .filter(process -> process.pid() == pid)
        .findFirst()
        .orElseThrow(() -> new BenchmarkException("worker " + pid + " started in mid-run"));
  }

  long tuplesAtSinks() {
    return processes.stream().mapToLong(Reading::tuplesAtSinks).sum();
  }

  static long tuplesAtSinks(Snapshot process) {
    return process.tasks(TaskReport.Sink.class).stream().mapToLong(TaskReport.Sink::tuples).sum();
  }
}
