package dev.gale.runtime.stats;

import com.codahale.metrics.Gauge;
import dev.gale.plan.PlannedExecutor;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.metrics2.RateCounter;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Copies an executor's counters into Storm's built-in metrics, under its first task. Storm updates
 * those inside each emit and ack, which would cost more than all the rest. For one thread.
 */
public final class BuiltInMetrics {
  private static final int CAPACITY_SECONDS = 600;

  private final StormMetricRegistry registry;
  private final String topologyId;
  private final int port;
  private final PlannedExecutor executor;
  private final ExecutorCounters counters;
  private final Map<String, RateCounter> metricCounters = new HashMap<>();
  private final Map<String, Long> counted = new HashMap<>();
  private final Map<String, Level> gauges = new HashMap<>();
  private final TimeWindow capacityWindow = new TimeWindow(CAPACITY_SECONDS);
  private Map<GlobalStreamId, StreamCounters> previous = Map.of();

  private static final class Level implements Gauge<Number> {
    volatile Number value = 0;

    @Override
    public Number getValue() {
      return value;
    }
  }

  /** The registry must have started. */
  public BuiltInMetrics(
      StormMetricRegistry registry,
      String topologyId,
      int port,
      PlannedExecutor executor,
      ExecutorCounters counters) {
    this.registry = registry;
    this.topologyId = topologyId;
    this.port = port;
    this.executor = executor;
    this.counters = counters;
  }

  public void update(long uptimeSeconds, long queued, int queueCapacity) {
    Map<GlobalStreamId, StreamCounters> now = counters.snapshot();
    TimeWindow.difference(now, previous)
        .forEach(
            (stream, lately) -> updateStream(stream, now.getOrDefault(stream, lately), lately));
    previous = now;

    count("__reported-error-count", null, counters.reportedErrors.get());
    if (executor.isSpout()) {
      count("__skipped-max-spout-ms", null, millis(counters.nanosAtMaxPending.get()));
      count("__skipped-inactive-ms", null, millis(counters.nanosInactive.get()));
      count("__skipped-backpressure-ms", null, millis(counters.nanosBackPressured.get()));
    } else {
      set("__capacity", Utils.DEFAULT_STREAM_ID, capacity(uptimeSeconds, now));
      set("receive-queue-capacity", null, queueCapacity);
      set("receive-queue-population", null, queued);
      set("receive-queue-pct_full", null, (double) queued / queueCapacity);
    }
  }

  /** As on Storm, a stream has a metric only once there is something to count. */
  private void updateStream(GlobalStreamId id, StreamCounters total, StreamCounters lately) {
    String stream = id.get_streamId();
    String input = executor.isSpout() ? stream : id.get_componentId() + ":" + stream;
    if (lately.emitted > 0) {
      count("__emit-count-" + stream, stream, total.emitted);
      count("__transfer-count-" + stream, stream, total.transferred);
    }
    if (lately.executed > 0) {
      count("__execute-count-" + input, stream, total.executed);
    }
    if (lately.acked > 0) {
      count("__ack-count-" + input, stream, total.acked);
    }
    if (lately.failed > 0) {
      count("__fail-count-" + input, stream, total.failed);
    }
    if (lately.executeSamples > 0) {
      set("__execute-latency-" + input, stream, lately.executeMillis());
    }
    if (lately.ackSamples > 0) {
      String latency = executor.isSpout() ? "__complete-latency-" : "__process-latency-";
      set(latency + input, stream, lately.ackMillis());
    }
  }

  /** The share of the time that is spent in {@code execute}. */
  private double capacity(long uptimeSeconds, Map<GlobalStreamId, StreamCounters> now) {
    double busyMillis =
        capacityWindow.advance(uptimeSeconds, now).values().stream()
            .filter(counts -> counts.executeSamples > 0)
            .mapToDouble(counts -> counts.executed * counts.executeMillis())
            .sum();
    return busyMillis / 1000 / Math.max(1, Math.min(uptimeSeconds, CAPACITY_SECONDS));
  }

  private void count(String name, @Nullable String stream, long total) {
    long before = counted.getOrDefault(name, 0L);
    counted.put(name, total);
    metricCounters.computeIfAbsent(name, n -> newCounter(name, stream)).inc(total - before);
  }

  private RateCounter newCounter(String name, @Nullable String stream) {
    return stream == null
        ? registry.rateCounter(name, executor.component(), executor.firstTask())
        : registry.rateCounter(
            name, topologyId, executor.component(), executor.firstTask(), port, stream);
  }

  private void set(String name, @Nullable String stream, Number value) {
    Level level = gauges.get(name);
    if (level != null) {
      level.value = value;
      return;
    }
    level = new Level();
    level.value = value;
    gauges.put(name, level);
    if (stream == null) {
      registry.gauge(name, level, executor.component(), executor.firstTask());
    } else {
      registry.gauge(
          name, level, topologyId, executor.component(), stream, executor.firstTask(), port);
    }
  }

  private static long millis(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(nanos);
  }
}
