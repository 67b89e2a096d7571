package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.Recent;
import dev.gale.control.WorkerReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.utils.Utils;

/** Waits no longer than it takes for a deactivated job's tuples to finish. */
final class QuickDrain {
  /** Acks show that the tuples have finished. This is for those that bolts emit unanchored. */
  private static final long IDLE_MILLIS = 250;

  /** The same, for tuples that may be between two workers. */
  private static final long IDLE_MILLIS_OF_SEVERAL = 500;

  /** Without acks, nothing shows a tuple that a bolt has handed to a thread or a process. */
  private static final long IDLE_MILLIS_UNTRACKED = 1000;

  private static final String ALL_TIME = ":all-time";

  private QuickDrain() {}

  /** Returns false if the deadline passes first. */
  static boolean await(Job job, Instant deadline) {
    return Deadline.at(deadline, "the workers").await(() -> isOver(job));
  }

  private static boolean isOver(Job job) {
    List<WorkerReport> reports = job.reports().stream().map(WorkerReport::fromBytes).toList();
    long idleMillis =
        reports.stream().allMatch(QuickDrain::hasSettledAll)
            ? (reports.size() == 1 ? IDLE_MILLIS : IDLE_MILLIS_OF_SEVERAL)
            : IDLE_MILLIS_UNTRACKED;
    return reports.size() == job.deployment().workers()
        && reports.stream().allMatch(report -> isIdle(report, idleMillis));
  }

  /** A worker whose bolts emit on each tick is never idle for long, but it is drained. */
  private static boolean isIdle(WorkerReport report, long idleMillis) {
    Recent recent = report.recent();
    return (recent != null && recent.idleMillis() >= idleMillis)
        || (report.isDrained()
            && report.vitals().values().stream().allMatch(vitals -> vitals.stalledNanos() == 0));
  }

  /** Whether each tuple of its spouts has been acked or has failed. */
  private static boolean hasSettledAll(WorkerReport report) {
    return report.executors().values().stream()
        .filter(stats -> stats.get_specific().is_set_spout())
        .allMatch(
            stats -> {
              SpoutStats spout = stats.get_specific().get_spout();
              return sumOf(stats.get_emitted())
                  <= sumOf(spout.get_acked()) + sumOf(spout.get_failed());
            });
  }

  private static long sumOf(Map<String, Map<String, Long>> byWindow) {
    return byWindow.getOrDefault(ALL_TIME, Map.of()).entrySet().stream()
        .filter(stream -> !Utils.isSystemId(stream.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
