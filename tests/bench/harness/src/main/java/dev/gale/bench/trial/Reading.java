package dev.gale.bench.trial;

import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.process.BenchmarkException;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** The snapshots with which all worker processes answered one request. */
record Reading(List<Snapshot> processes) {
  private static final int SIGNIFICANT_DIGITS = 3;

  <T extends TaskReport> List<T> tasks(Class<T> kind) {
    return processes.stream().flatMap(process -> process.tasks(kind).stream()).toList();
  }

  Snapshot process(long pid) {
    return processes.stream()
        .filter(process -> process.pid() == pid)
        .findFirst()
        .orElseThrow(() -> new BenchmarkException("worker " + pid + " started in mid-run"));
  }

  Histogram latenciesAtSinks() {
    return merged(tasks(TaskReport.Numbers.class).stream().map(TaskReport.Numbers::latencies));
  }

  Histogram completeLatencies() {
    return merged(
        tasks(TaskReport.Completions.class).stream().map(TaskReport.Completions::latencies));
  }

  static Histogram merged(Stream<Histogram> parts) {
    Histogram all = new Histogram(SIGNIFICANT_DIGITS);
    parts.forEach(all::add);
    return all;
  }

  long acked() {
    return tasks(TaskReport.Source.class).stream().mapToLong(spout -> spout.acked().count()).sum();
  }

  long failed() {
    return tasks(TaskReport.Source.class).stream().mapToLong(TaskReport.Source::failed).sum();
  }

  long tuplesAtSinks() {
    return processes.stream().mapToLong(Reading::tuplesAtSinks).sum();
  }

  static long tuplesAtSinks(Snapshot process) {
    return process.tasks(TaskReport.Sink.class).stream().mapToLong(TaskReport.Sink::tuples).sum();
  }
}
