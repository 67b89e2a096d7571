package dev.gale.web.live;

import dev.gale.control.Totals;
import dev.gale.control.Vitals;
import dev.gale.control.WorkerReport;
import dev.gale.plan.PlannedExecutor;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.utils.Utils;

/**
 * An executor's totals at one moment, without the system's streams. Times are by its worker's
 * clock.
 *
 * @param executedFrom by the component that sent the tuples
 */
public record ExecutorTotals(
    String host,
    int port,
    long startedAtMillis,
    long takenAtMillis,
    long emitted,
    long acked,
    long failed,
    Map<String, Long> executedFrom,
    Vitals vitals) {
  private static final String ALL_TIME = ":all-time";

  /** Of an executor whose worker has not reported yet. */
  static final ExecutorTotals NONE = atStart(0);

  static ExecutorTotals atStart(long millis) {
    return new ExecutorTotals("", 0, millis, millis, 0, 0, 0, Map.of(), Vitals.NONE);
  }

  static ExecutorTotals of(PlannedExecutor executor, WorkerReport report) {
    ExecutorStats stats = report.executors().get(executor.index());
    if (stats == null) {
      return NONE;
    }
    long acked;
    long failed;
    Map<String, Long> executedFrom = new HashMap<>();
    if (executor.isSpout()) {
      SpoutStats spout = stats.get_specific().get_spout();
      acked = sum(spout.get_acked(), stream -> stream);
      failed = sum(spout.get_failed(), stream -> stream);
    } else {
      BoltStats bolt = stats.get_specific().get_bolt();
      acked = sum(bolt.get_acked(), GlobalStreamId::get_streamId);
      failed = sum(bolt.get_failed(), GlobalStreamId::get_streamId);
      bolt.get_executed()
          .getOrDefault(ALL_TIME, Map.of())
          .forEach(
              (input, count) -> {
                if (!Utils.isSystemId(input.get_streamId())) {
                  executedFrom.merge(input.get_componentId(), count, Long::sum);
                }
              });
    }
    return new ExecutorTotals(
        report.host(),
        report.port(),
        report.startedAtMillis(),
        report.takenAtMillis(),
        sum(stats.get_emitted(), stream -> stream),
        acked,
        failed,
        executedFrom,
        Objects.requireNonNullElse(report.vitals().get(executor.index()), Vitals.NONE));
  }

  /** The same executor at an earlier time. */
  ExecutorTotals at(long millis, Totals then) {
    return new ExecutorTotals(
        host,
        port,
        startedAtMillis,
        millis,
        then.emitted(),
        then.acked(),
        then.failed(),
        then.executedFrom(),
        then.vitals());
  }

  public long executed() {
    return executedFrom.values().stream().mapToLong(Long::longValue).sum();
  }

  private static <K> long sum(Map<String, Map<K, Long>> byWindow, Function<K, String> stream) {
    return byWindow.getOrDefault(ALL_TIME, Map.of()).entrySet().stream()
        .filter(count -> !Utils.isSystemId(stream.apply(count.getKey())))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
