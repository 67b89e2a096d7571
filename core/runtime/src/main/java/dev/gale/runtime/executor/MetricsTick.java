package dev.gale.runtime.executor;

import dev.gale.runtime.metrics.TaskMetrics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;

/** Reads the metrics that are due at one interval, and emits them to consumers. */
record MetricsTick(
    Instance instance,
    int seconds,
    Map<Integer, Map<String, IMetric>> v1ByTask,
    boolean hasV2,
    List<Emitter> emitters)
    implements Runnable {

  /**
   * One for each interval that v1 metrics were registered with, and that v2 metrics are sent at.
   */
  static List<MetricsTick> allOf(
      Instance instance,
      Map<Integer, Map<Integer, Map<String, IMetric>>> v1ByInterval,
      List<Emitter> emitters) {
    Map<String, Object> conf = instance.conf;
    boolean sendsV2 =
        ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK), false);
    int v2Seconds =
        ObjectReader.getInt(conf.get(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS), 60);
    var byInterval = new HashMap<>(v1ByInterval);
    if (sendsV2) {
      byInterval.putIfAbsent(v2Seconds, Map.of());
    }
    List<MetricsTick> ticks = new ArrayList<>();
    byInterval.forEach(
        (seconds, byTask) ->
            ticks.add(
                new MetricsTick(
                    instance, seconds, byTask, sendsV2 && seconds == v2Seconds, emitters)));
    return ticks;
  }

  @Override
  public void run() {
    WorkerContext worker = instance.executor.worker.context();
    String component = instance.executor.planned.component();
    for (Emitter emitter : emitters) {
      int task = emitter.task.id();
      List<DataPoint> points = readV1(component, task);
      if (hasV2) {
        BiConsumer<String, Number> add =
            (name, value) -> points.add(new DataPoint(name, value, new HashMap<>()));
        worker.metrics.gauges(task, g -> TaskMetrics.valueFor(instance.executor, g)).forEach(add);
        worker.metrics.counts(task).forEach(add);
      }
      if (!points.isEmpty()) {
        TaskInfo info =
            new TaskInfo(
                worker.host(), worker.port(), component, task, Time.currentTimeSecs(), seconds);
        emitter.emitUntracked(
            Constants.METRICS_STREAM_ID, Emitter.BY_GROUPING, new Values(info, points));
      }
    }
  }

  private List<DataPoint> readV1(String component, int task) {
    List<DataPoint> points = new ArrayList<>();
    v1ByTask
        .getOrDefault(task, Map.of())
        .forEach(
            (name, metric) -> {
              Object value = metric.getValueAndReset();
              if (value != null) {
                instance.executor.worker.flinkMetrics().show(component, task, name, value);
                // A HashMap, since Kryo does not know the empty map that most metrics return.
                points.add(new DataPoint(name, value, new HashMap<>(metric.getDimensions())));
              }
            });
    return points;
  }
}
