package dev.gale.process.parent;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.worker.Worker.Traffic;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.process.protocol.BodyReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** The latest metrics and traffic that a worker has sent. One thread updates, and any reads. */
final class WorkerFigures {
  private static final Traffic NONE = new Traffic(0, 0, false);

  private final List<Deployment.Vertex> vertices;
  private final WorkerHost host;
  private final Map<String, Traffic> traffic = new ConcurrentHashMap<>();
  private final List<AtomicReference<Number>> metrics = new ArrayList<>();
  private final AtomicBoolean wereRead = new AtomicBoolean();

  WorkerFigures(List<Deployment.Vertex> vertices, WorkerHost host) {
    this.vertices = vertices;
    this.host = host;
  }

  Traffic trafficOf(String component) {
    return traffic.getOrDefault(component, NONE);
  }

  void updateTraffic(BodyReader heartbeat) {
    for (Deployment.Vertex vertex : vertices) {
      traffic.put(
          vertex.component(),
          new Traffic(heartbeat.number(), heartbeat.number(), heartbeat.flag()));
    }
  }

  void updateMetrics(BodyReader changes) {
    while (changes.hasMore()) {
      int index = (int) changes.number();
      Number value =
          changes.flag()
              ? (Number) Double.longBitsToDouble(changes.number())
              : (Number) changes.number();
      if (index < metrics.size()) {
        metrics.get(index).set(value);
      } else {
        AtomicReference<Number> latest = new AtomicReference<>(value);
        metrics.add(latest);
        host.addMetric(
            new WorkerHost.Metric(
                changes.text(),
                (int) changes.number(),
                changes.text(),
                latest::get,
                () -> wereRead.set(true)));
      }
    }
  }

  /** Whether Flink has read a metric since the last call. */
  boolean wereMetricsRead() {
    return wereRead.getAndSet(false);
  }
}
