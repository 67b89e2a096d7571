package dev.gale.web.live;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.views.PageViews;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.web.http.Routes;
import io.javalin.http.Context;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.TopologySummary;

/** Every topology's figures, in Prometheus's text format. */
public final class Prometheus {
  private static final String ALL_TIME = ":all-time";
  private static final String TEN_MINUTES = "600";

  /** Twice this is within the time that Prometheus allows by default. */
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  private enum Metric {
    TOPOLOGY_UP("1 if the topology's job answers."),
    TOPOLOGY_ACTIVE("1 if the topology's status is ACTIVE."),
    TOPOLOGY_UPTIME_SECONDS("Time since the topology was submitted."),
    TOPOLOGY_WORKERS("Workers of the topology."),
    EXECUTORS("Executors of the component."),
    EMITTED_TOTAL("Tuples emitted."),
    TRANSFERRED_TOTAL("Tuples sent to tasks."),
    ACKED_TOTAL("Tuples acked."),
    FAILED_TOTAL("Tuples failed or timed out."),
    EXECUTED_TOTAL("Tuples that the bolt has executed."),
    CAPACITY("Share of ten minutes that the bolt's busiest executor spent in execute."),
    COMPLETE_LATENCY_SECONDS("Mean time from a spout's emit to the ack, over ten minutes."),
    EXECUTE_LATENCY_SECONDS("Mean time in execute, over ten minutes."),
    PROCESS_LATENCY_SECONDS("Mean time from execute to the bolt's ack, over ten minutes."),
    LAST_ERROR_TIMESTAMP_SECONDS("When the component last reported an error."),
    KAFKA_UP("1 if the spout's offsets could be read from Kafka."),
    KAFKA_LAG("Records that the spout's group has not committed.");

    private final String help;

    Metric(String help) {
      this.help = help;
    }

    MetricSnapshot snapshot(Map<Labels, Double> points) {
      String name = "gale_" + name().toLowerCase(Locale.ROOT);
      if (name.endsWith("_total")) {
        var counter = CounterSnapshot.builder().name(name.replaceFirst("_total$", "")).help(help);
        points.forEach(
            (labels, value) ->
                counter.dataPoint(
                    CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
        return counter.build();
      }
      var gauge = GaugeSnapshot.builder().name(name).help(help);
      points.forEach(
          (labels, value) ->
              gauge.dataPoint(
                  GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
      return gauge.build();
    }
  }

  private record Point(Metric metric, Labels labels, double value) {}

  private final Cluster cluster;
  private final KafkaLag lag;
  private final CachedQuery<List<Point>> figures =
      new CachedQuery<>("metrics", Duration.ofSeconds(1), Prometheus::pointsOf);

  public Prometheus(Cluster cluster, KafkaLag lag) {
    this.cluster = cluster;
    this.lag = lag;
  }

  public void addTo(Routes routes) {
    routes.read("/metrics", "getClusterInfo", this::scrape);
  }

  private byte[] scrape(Context request) throws IOException {
    List<RunningTopology> topologies = Topologies.on(cluster).all();
    Map<String, List<Point>> answers = figures.gather(topologies, TIMEOUT);
    Map<String, List<KafkaLag.Spout>> lags = lag.gather(topologies, TIMEOUT);
    List<Point> points = new ArrayList<>();
    for (RunningTopology topology : topologies) {
      Labels labels = labelsOf(topology);
      points.addAll(
          answers.getOrDefault(topology.id(), List.of(new Point(Metric.TOPOLOGY_UP, labels, 0))));
      // Brokers that are down take longer to say so than a scrape may.
      Objects.requireNonNullElseGet(lags.get(topology.id()), () -> lag.unanswered(topology))
          .forEach(spout -> addLag(points, labels, spout));
    }
    Map<Metric, Map<Labels, Double>> byMetric = new EnumMap<>(Metric.class);
    for (Point point : points) {
      byMetric.computeIfAbsent(point.metric, m -> new HashMap<>()).put(point.labels, point.value);
    }
    MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
    byMetric.forEach((metric, own) -> snapshots.metricSnapshot(metric.snapshot(own)));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, snapshots.build());
    request.contentType(PrometheusTextFormatWriter.CONTENT_TYPE);
    return text.toByteArray();
  }

  private static List<Point> pointsOf(RunningTopology topology) {
    Labels labels = labelsOf(topology);
    TopologySummary summary = TopologyViews.summary(topology);
    List<Point> points = new ArrayList<>();
    points.add(new Point(Metric.TOPOLOGY_UP, labels, topology.control().isPresent() ? 1 : 0));
    points.add(
        new Point(Metric.TOPOLOGY_ACTIVE, labels, summary.get_status().equals("ACTIVE") ? 1 : 0));
    points.add(new Point(Metric.TOPOLOGY_UPTIME_SECONDS, labels, summary.get_uptime_secs()));
    points.add(new Point(Metric.TOPOLOGY_WORKERS, labels, summary.get_num_workers()));
    var byWindow = PageViews.componentsByWindow(topology, ALL_TIME, TEN_MINUTES);
    byWindow
        .getOrDefault(ALL_TIME, Map.of())
        .forEach((id, stats) -> add(points, labelsOf(labels, id, stats), totals(stats)));
    byWindow
        .getOrDefault(TEN_MINUTES, Map.of())
        .forEach((id, stats) -> add(points, labelsOf(labels, id, stats), means(stats)));
    return points;
  }

  private static Map<Metric, Number> totals(ComponentAggregateStats stats) {
    CommonAggregateStats counts = stats.get_common_stats();
    Map<Metric, Number> totals = new EnumMap<>(Metric.class);
    totals.put(Metric.EXECUTORS, counts.get_num_executors());
    totals.put(Metric.EMITTED_TOTAL, counts.get_emitted());
    totals.put(Metric.TRANSFERRED_TOTAL, counts.get_transferred());
    totals.put(Metric.ACKED_TOTAL, counts.get_acked());
    totals.put(Metric.FAILED_TOTAL, counts.get_failed());
    if (stats.get_type() == ComponentType.BOLT) {
      totals.put(Metric.EXECUTED_TOTAL, stats.get_specific_stats().get_bolt().get_executed());
    }
    if (stats.is_set_last_error()) {
      totals.put(Metric.LAST_ERROR_TIMESTAMP_SECONDS, stats.get_last_error().get_error_time_secs());
    }
    return totals;
  }

  private static Map<Metric, Number> means(ComponentAggregateStats stats) {
    if (stats.get_type() == ComponentType.SPOUT) {
      double millis = stats.get_specific_stats().get_spout().get_complete_latency_ms();
      return Map.of(Metric.COMPLETE_LATENCY_SECONDS, millis / 1000);
    }
    BoltAggregateStats bolt = stats.get_specific_stats().get_bolt();
    return Map.of(
        Metric.CAPACITY, bolt.get_capacity(),
        Metric.EXECUTE_LATENCY_SECONDS, bolt.get_execute_latency_ms() / 1000,
        Metric.PROCESS_LATENCY_SECONDS, bolt.get_process_latency_ms() / 1000);
  }

  private static void add(List<Point> points, Labels labels, Map<Metric, Number> values) {
    values.forEach((metric, value) -> points.add(new Point(metric, labels, value.doubleValue())));
  }

  private static void addLag(List<Point> points, Labels topology, KafkaLag.Spout spout) {
    Labels labels = topology.add("component", spout.id());
    points.add(new Point(Metric.KAFKA_UP, labels, spout.error() == null ? 1 : 0));
    for (KafkaLag.Partition partition : spout.partitions()) {
      Labels own = labels.add("topic", partition.topic()).add("partition", "" + partition.number());
      points.add(new Point(Metric.KAFKA_LAG, own, (double) partition.lag()));
    }
  }

  private static Labels labelsOf(RunningTopology topology) {
    return Labels.of("topology", topology.name());
  }

  private static Labels labelsOf(Labels topology, String id, ComponentAggregateStats stats) {
    return topology
        .add("component", id)
        .add("type", stats.get_type().name().toLowerCase(Locale.ROOT));
  }
}
