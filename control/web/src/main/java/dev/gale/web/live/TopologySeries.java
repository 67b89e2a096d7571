package dev.gale.web.live;

import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.control.Usage;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.health.Footprint;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.views.PageViews;
import dev.gale.nimbus.views.TopologyViews;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.TopologySummary;

/** Adds one topology's metrics to a scrape. */
final class TopologySeries {
  private static final String ALL_TIME = ":all-time";
  private static final String TEN_MINUTES = "600";

  private final Series series;
  private final TopologyHealth found;
  private final Labels labels;

  TopologySeries(Series series, TopologyHealth found) {
    this.series = series;
    this.found = found;
    labels = Labels.of("topology", found.topology().name());
  }

  void add(List<KafkaLag.Spout> lags) {
    addVerdict(found.verdict());
    lags.forEach(this::addLag);
    TopologySummary summary = TopologyViews.summary(found.topology());
    series.add(Metric.TOPOLOGY_ACTIVE, labels, summary.get_status().equals("ACTIVE"));
    series.add(Metric.TOPOLOGY_UPTIME_SECONDS, labels, summary.get_uptime_secs());
    series.add(Metric.TOPOLOGY_WORKERS, labels, summary.get_num_workers());
    JobSnapshot snapshot = found.snapshot();
    if (snapshot == null) {
      return;
    }
    JobCondition condition = snapshot.condition();
    if (condition != null) {
      series.add(Metric.TOPOLOGY_WORKERS_READY, labels, snapshot.readyWorkers());
      addCondition(condition);
    }
    addUsage();
    var byWindow = PageViews.componentsByWindow(found.topology(), ALL_TIME, TEN_MINUTES);
    byWindow.getOrDefault(ALL_TIME, Map.of()).forEach(this::addTotals);
    byWindow.getOrDefault(TEN_MINUTES, Map.of()).forEach(this::addMeans);
  }

  private void addVerdict(Verdict verdict) {
    for (Health health : Health.values()) {
      series.add(
          Metric.TOPOLOGY_HEALTH, labels.add("state", health.label()), health == verdict.health());
    }
    series.add(Metric.TOPOLOGY_UP, labels, found.isUp());
    series.add(
        Metric.TOPOLOGY_HEALTH_SINCE_TIMESTAMP_SECONDS, labels, verdict.since().getEpochSecond());
    String culprit = verdict.culprit();
    if (culprit != null) {
      series.add(Metric.TOPOLOGY_CULPRIT, labels.add("component", culprit), true);
    }
  }

  private void addCondition(JobCondition job) {
    series.add(Metric.TOPOLOGY_RESTARTS_TOTAL, labels, job.restarts());
    for (JobCondition.Crashes crashes : job.crashes()) {
      series.add(
          Metric.CRASHES_TOTAL, labels.add("component", crashes.component()), crashes.total());
    }
    // A counter that first appears at 1 would not count as having risen.
    for (String component : found.topology().plan().flowOrder()) {
      series.add(Metric.CRASHES_TOTAL, labels.add("component", component), 0);
    }
    series.add(Metric.CRASHES_TOTAL, labels.add("component", "__system"), 0);
    found
        .checkpointedAt()
        .map(at -> Math.max(0, job.now() - at.toEpochMilli()) / 1e3)
        .ifPresent(age -> series.add(Metric.TOPOLOGY_CHECKPOINT_AGE_SECONDS, labels, age));
  }

  private void addUsage() {
    Footprint all = Footprint.of(List.of(found));
    if (all.processes().isEmpty()) {
      return;
    }
    series.add(Metric.TOPOLOGY_CPU_CORES, labels, all.cores());
    series.add(Metric.TOPOLOGY_MEMORY_BYTES, labels, all.sum(Usage::residentBytes));
    for (WorkerReport report : found.reports()) {
      Usage usage = report.usage();
      if (usage != null) {
        Labels own = labels.add("worker", Integer.toString(report.worker()));
        series.add(Metric.WORKER_CPU_SECONDS_TOTAL, own, usage.cpuMillis() / 1e3);
        series.add(Metric.WORKER_MEMORY_BYTES, own, usage.residentBytes());
        series.add(Metric.WORKER_HEAP_USED_BYTES, own, usage.heapUsedBytes());
        series.add(Metric.WORKER_HEAP_MAX_BYTES, own, usage.heapMaxBytes());
      }
    }
  }

  private void addTotals(String id, ComponentAggregateStats stats) {
    Labels own = labelsOf(id, stats);
    CommonAggregateStats counts = stats.get_common_stats();
    series.add(Metric.EXECUTORS, own, counts.get_num_executors());
    series.add(Metric.EMITTED_TOTAL, own, counts.get_emitted());
    series.add(Metric.TRANSFERRED_TOTAL, own, counts.get_transferred());
    series.add(Metric.ACKED_TOTAL, own, counts.get_acked());
    series.add(Metric.FAILED_TOTAL, own, counts.get_failed());
    if (stats.get_type() == ComponentType.BOLT) {
      series.add(Metric.EXECUTED_TOTAL, own, stats.get_specific_stats().get_bolt().get_executed());
    }
    if (stats.is_set_last_error()) {
      series.add(
          Metric.LAST_ERROR_TIMESTAMP_SECONDS, own, stats.get_last_error().get_error_time_secs());
    }
  }

  private void addMeans(String id, ComponentAggregateStats stats) {
    Labels own = labelsOf(id, stats);
    if (stats.get_type() == ComponentType.SPOUT) {
      double millis = stats.get_specific_stats().get_spout().get_complete_latency_ms();
      series.add(Metric.COMPLETE_LATENCY_SECONDS, own, millis / 1000);
    } else {
      BoltAggregateStats bolt = stats.get_specific_stats().get_bolt();
      series.add(Metric.CAPACITY, own, bolt.get_capacity());
      series.add(Metric.EXECUTE_LATENCY_SECONDS, own, bolt.get_execute_latency_ms() / 1000);
      series.add(Metric.PROCESS_LATENCY_SECONDS, own, bolt.get_process_latency_ms() / 1000);
    }
  }

  private void addLag(KafkaLag.Spout spout) {
    Labels own = labels.add("component", spout.id());
    if (spout.brokers() != KafkaLag.Brokers.NOT_ASKED) {
      series.add(Metric.KAFKA_UP, own, spout.brokers() == KafkaLag.Brokers.UP);
    }
    if (spout.brokers() == KafkaLag.Brokers.UP) {
      series.add(Metric.KAFKA_RESPONSE_SECONDS, own, spout.took().toMillis() / 1e3);
    }
    for (KafkaLag.Partition partition : spout.partitions()) {
      Labels each = own.add("topic", partition.topic()).add("partition", "" + partition.number());
      series.add(Metric.KAFKA_LAG, each, partition.lag());
    }
  }

  private Labels labelsOf(String id, ComponentAggregateStats stats) {
    return labels
        .add("component", id)
        .add("type", stats.get_type().name().toLowerCase(Locale.ROOT));
  }
}
