package dev.gale.runtime.executor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metric.api.IMetricsConsumer.TaskInfo;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;

/** Reads the v1 metrics that were registered with one interval, and emits them to consumers. */
record MetricsTick(
    Instance instance,
    int seconds,
    Map<Integer, Map<String, IMetric>> metricsByTask,
    List<Emitter> emitters)
    implements Runnable {

  @Override
  public void run() {
    WorkerContext worker = instance.executor.worker.context();
    for (Emitter emitter : emitters) {
      int task = emitter.task.id();
      List<DataPoint> points = new ArrayList<>();
      metricsByTask
          .getOrDefault(task, Map.of())
          .forEach(
              (name, metric) -> {
                Object value = metric.getValueAndReset();
                if (value != null) {
                  // A HashMap, since Kryo does not know the empty map that most metrics return.
                  points.add(new DataPoint(name, value, new HashMap<>(metric.getDimensions())));
                }
              });
      if (!points.isEmpty()) {
        String component = instance.executor.planned.component();
        TaskInfo info =
            new TaskInfo(
                worker.host(), worker.port(), component, task, Time.currentTimeSecs(), seconds);
        emitter.emitUntracked(
            Constants.METRICS_STREAM_ID, Emitter.BY_GROUPING, new Values(info, points));
      }
    }
  }
}
