package dev.gale.runtime.metrics;

import com.codahale.metrics.Gauge;
import dev.gale.bridge.worker.WorkerHost;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows a worker's metrics to Flink. Flink reads stored numbers, so a gauge that blocks cannot hold
 * up the metrics of other jobs. Thread-safe.
 */
public final class FlinkMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(FlinkMetrics.class);

  /** Flink cannot drop a metric, and a v1 metric may have a key for each word that it sees. */
  private static final int MAX_METRICS = 10_000;

  private static final long INTEREST_NANOS = TimeUnit.MINUTES.toNanos(5);

  private record Key(int task, String name) {}

  private final WorkerHost host;
  private final TaskMetrics source;
  private final Map<Key, Number> values = new ConcurrentHashMap<>();
  private final Map<Key, Set<Key>> lastParts = new ConcurrentHashMap<>();
  private volatile long interestEndsAt = System.nanoTime();
  private boolean hasOverflowed;

  public FlinkMetrics(WorkerHost host, TaskMetrics source) {
    this.host = host;
    this.source = source;
  }

  /** Takes the value of a v1 metric: a number, or a map of them. */
  public void show(String component, int task, String name, @Nullable Object value) {
    Map<Key, Number> parts = new HashMap<>();
    flatten(task, name, value, parts);
    parts.forEach((key, number) -> store(component, key, number));
    // A key that is not reported again had nothing to count.
    for (Key key :
        Objects.requireNonNullElse(
            lastParts.put(new Key(task, name), parts.keySet()), Set.<Key>of())) {
      if (!parts.containsKey(key)) {
        values.replace(key, 0);
      }
    }
  }

  private static void flatten(
      int task, String name, @Nullable Object value, Map<Key, Number> parts) {
    if (value instanceof Number number) {
      parts.put(new Key(task, name), number);
    } else if (value instanceof Map<?, ?> nested) {
      nested.forEach((part, inner) -> flatten(task, name + "." + part, inner, parts));
    }
  }

  /** Reads a task's v2 metrics. Gauges may ask a server, so they rest while nobody looks. */
  public void refresh(String component, int task) {
    BiConsumer<String, Number> store =
        (name, value) -> store(component, new Key(task, name), value);
    source.counts(task).forEach(store);
    if (interestEndsAt - System.nanoTime() > 0) {
      source.gauges(task, this::read).forEach(store);
    }
  }

  /** On Storm a gauge that throws stops no topology either. */
  private @Nullable Object read(Gauge<?> gauge) {
    try {
      return TaskMetrics.valueFor(this, gauge);
    } catch (RuntimeException e) {
      LOG.debug("A gauge failed", e);
      return null;
    }
  }

  private synchronized void store(String component, Key key, Number value) {
    if (values.size() >= MAX_METRICS && !values.containsKey(key)) {
      if (!hasOverflowed) {
        LOG.warn("Flink is shown only {} metrics of a worker, and not {}", MAX_METRICS, key.name);
        hasOverflowed = true;
      }
    } else if (values.put(key, plain(value)) == null) {
      host.addMetric(
          new WorkerHost.Metric(
              component,
              key.task,
              key.name,
              () -> values.getOrDefault(key, 0),
              this::noteInterest));
    }
  }

  private void noteInterest() {
    interestEndsAt = System.nanoTime() + INTEREST_NANOS;
  }

  /** A subclass of Number could be the user's, or go on changing. */
  private static Number plain(Number value) {
    return value instanceof Long || value instanceof Integer ? value : (Number) value.doubleValue();
  }
}
