package dev.gale.web.live;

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
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** The values of one scrape. */
final class Series {
  private final Map<Metric, Map<Labels, Double>> byMetric = new EnumMap<>(Metric.class);

  /** The first value stays, as a job that is about to be cancelled may share a topology's name. */
  void add(Metric metric, Labels labels, Number value) {
    byMetric.computeIfAbsent(metric, m -> new HashMap<>()).putIfAbsent(labels, value.doubleValue());
  }

  void add(Metric metric, Labels labels, boolean holds) {
    add(metric, labels, holds ? 1 : 0);
  }

  /** In Prometheus's text format. */
  byte[] toText() throws IOException {
    MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
    byMetric.forEach((metric, points) -> snapshots.metricSnapshot(snapshot(metric, points)));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, snapshots.build());
    return text.toByteArray();
  }

  private static MetricSnapshot snapshot(Metric metric, Map<Labels, Double> points) {
    String name = metric.fullName();
    if (name.endsWith("_total")) {
      var counter =
          CounterSnapshot.builder().name(name.replaceFirst("_total$", "")).help(metric.help);
      points.forEach(
          (labels, value) ->
              counter.dataPoint(
                  CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
      return counter.build();
    }
    var gauge = GaugeSnapshot.builder().name(name).help(metric.help);
    points.forEach(
        (labels, value) ->
            gauge.dataPoint(GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    return gauge.build();
  }
}
