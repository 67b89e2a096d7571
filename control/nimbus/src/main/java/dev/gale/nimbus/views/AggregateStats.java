package dev.gale.nimbus.views;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SpecificAggregateStats;
import org.apache.storm.generated.SpoutAggregateStats;
import org.apache.storm.generated.SpoutStats;

/** The counts and mean latencies of some executors, over one time window and some streams. */
final class AggregateStats {
  /** Storm measures a bolt's capacity over the last ten minutes. */
  private static final int CAPACITY_SECONDS = 600;

  private final List<ExecutorSummary> executors;
  private final Predicate<GlobalStreamId> inputs;
  private final Mean ackLatency = new Mean();
  private final Mean executeLatency = new Mean();
  long emitted;
  long transferred;
  long acked;
  long failed;
  private long executed;

  private static final class Mean {
    double total;
    long weight;

    <K> void add(Map<K, Double> means, Map<K, Long> counts, Predicate<K> streams) {
      means.forEach(
          (stream, mean) -> {
            long count = streams.test(stream) ? counts.getOrDefault(stream, 0L) : 0;
            total += mean * count;
            weight += count;
          });
    }

    double value() {
      return weight == 0 ? 0 : total / weight;
    }
  }

  AggregateStats(
      List<ExecutorSummary> executors,
      String window,
      Predicate<String> outputs,
      Predicate<GlobalStreamId> inputs) {
    this.executors = executors;
    this.inputs = inputs;
    for (ExecutorSummary executor : executors) {
      if (executor.is_set_stats()) {
        add(executor.get_stats(), window, outputs);
      }
    }
  }

  private void add(ExecutorStats stats, String window, Predicate<String> outputs) {
    emitted += sum(row(stats.get_emitted(), window), outputs);
    transferred += sum(row(stats.get_transferred(), window), outputs);
    if (stats.get_specific().is_set_spout()) {
      SpoutStats spout = stats.get_specific().get_spout();
      acked += sum(row(spout.get_acked(), window), outputs);
      failed += sum(row(spout.get_failed(), window), outputs);
      ackLatency.add(
          row(spout.get_complete_ms_avg(), window), row(spout.get_acked(), window), outputs);
    } else {
      BoltStats bolt = stats.get_specific().get_bolt();
      acked += sum(row(bolt.get_acked(), window), inputs);
      failed += sum(row(bolt.get_failed(), window), inputs);
      executed += sum(row(bolt.get_executed(), window), inputs);
      ackLatency.add(row(bolt.get_process_ms_avg(), window), row(bolt.get_acked(), window), inputs);
      executeLatency.add(
          row(bolt.get_execute_ms_avg(), window), row(bolt.get_executed(), window), inputs);
    }
  }

  /** For spouts the complete latency, and for bolts the process latency. */
  double ackMillis() {
    return ackLatency.value();
  }

  ComponentAggregateStats toStats(ComponentType type) {
    CommonAggregateStats common = new CommonAggregateStats();
    common.set_num_executors(executors.size());
    common.set_num_tasks(executors.stream().mapToInt(AggregateStats::tasksOf).sum());
    common.set_emitted(emitted);
    common.set_transferred(transferred);
    common.set_acked(acked);
    common.set_failed(failed);
    ComponentAggregateStats stats = new ComponentAggregateStats();
    stats.set_type(type);
    stats.set_common_stats(common);
    stats.set_specific_stats(type == ComponentType.SPOUT ? ofSpout() : ofBolt());
    return stats;
  }

  static int tasksOf(ExecutorSummary executor) {
    return executor.get_executor_info().get_task_end()
        - executor.get_executor_info().get_task_start()
        + 1;
  }

  private SpecificAggregateStats ofSpout() {
    SpoutAggregateStats spout = new SpoutAggregateStats();
    spout.set_complete_latency_ms(ackMillis());
    return SpecificAggregateStats.spout(spout);
  }

  private SpecificAggregateStats ofBolt() {
    BoltAggregateStats bolt = new BoltAggregateStats();
    bolt.set_executed(executed);
    bolt.set_execute_latency_ms(executeLatency.value());
    bolt.set_process_latency_ms(ackMillis());
    bolt.set_capacity(executors.stream().mapToDouble(this::shareOfTimeBusy).max().orElse(0));
    return SpecificAggregateStats.bolt(bolt);
  }

  private double shareOfTimeBusy(ExecutorSummary executor) {
    int seconds = Math.min(CAPACITY_SECONDS, executor.get_uptime_secs());
    String window = Integer.toString(CAPACITY_SECONDS);
    AggregateStats recent = new AggregateStats(List.of(executor), window, stream -> false, inputs);
    return seconds == 0 ? 0 : recent.executeLatency.total / (seconds * 1000.0);
  }

  private static <K, V> Map<K, V> row(Map<String, Map<K, V>> byWindow, String window) {
    return byWindow.getOrDefault(window, Map.of());
  }

  private static <K> long sum(Map<K, Long> counts, Predicate<K> streams) {
    return counts.entrySet().stream()
        .filter(entry -> streams.test(entry.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
