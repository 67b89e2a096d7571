package dev.gale.runtime.metrics;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metered;
import com.codahale.metrics.Metric;
import com.codahale.metrics.Snapshot;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.storm.metrics2.PerReporterGauge;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.jspecify.annotations.Nullable;

/** Reads a worker's v2 metrics by task, under the names that Storm gives consumers. Thread-safe. */
public final class TaskMetrics {
  private static final double NANOS_PER_MILLI = 1e6;

  public final StormMetricRegistry registry = new StormMetricRegistry();

  /** Storm's registry goes on listing a task's metrics after they have been removed. */
  private final Set<Metric> forgotten =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** Lets a restarted task register its own metrics again. */
  public void forget(int task, int port) {
    String infix = "." + task + "." + port + "-";
    Set<Metric> own = new HashSet<>();
    registry
        .getRegistry()
        .getMetrics()
        .forEach(
            (name, metric) -> {
              if (name.startsWith("storm.topology.") && name.contains(infix)) {
                own.add(metric);
              }
            });
    if (!own.isEmpty()) {
      forgotten.addAll(own);
      registry.deregister(own);
    }
  }

  /** Counters, meters, histograms and timers. Reading them runs no user code. */
  public Map<String, Number> counts(int task) {
    Map<String, Number> values = new LinkedHashMap<>();
    each(registry.getTaskCounters(task), (name, counter) -> values.put(name, counter.getCount()));
    each(registry.getTaskMeters(task), (name, meter) -> addRates(values, name, meter));
    each(
        registry.getTaskHistograms(task),
        (name, histogram) -> {
          addSpread(values, name, histogram.getSnapshot());
          values.put(name + ".count", histogram.getCount());
        });
    each(
        registry.getTaskTimers(task),
        (name, timer) -> {
          addSpread(values, name, timer.getSnapshot());
          addRates(values, name, timer);
        });
    return values;
  }

  /** The gauges whose value is a number, as {@code read} finds it. */
  public Map<String, Number> gauges(int task, Function<Gauge<?>, @Nullable Object> read) {
    Map<String, Number> values = new LinkedHashMap<>();
    each(
        registry.getTaskGauges(task),
        (name, gauge) -> {
          if (read.apply(gauge) instanceof Number number) {
            values.put(name, number);
          }
        });
    return values;
  }

  /** Some gauges keep a value for each reader. */
  public static @Nullable Object valueFor(Object reader, Gauge<?> gauge) {
    return gauge instanceof PerReporterGauge<?> own
        ? own.getValueForReporter(reader)
        : gauge.getValue();
  }

  private <M extends Metric> void each(Map<String, M> metrics, BiConsumer<String, M> action) {
    metrics.values().removeIf(forgotten::contains);
    metrics.forEach(action);
  }

  private static void addRates(Map<String, Number> values, String name, Metered meter) {
    values.put(name + ".count", meter.getCount());
    values.put(name + ".m1_rate", meter.getOneMinuteRate());
    values.put(name + ".m5_rate", meter.getFiveMinuteRate());
    values.put(name + ".m15_rate", meter.getFifteenMinuteRate());
    values.put(name + ".mean_rate", meter.getMeanRate());
  }

  /** Storm takes a histogram's values for nanoseconds too. */
  private static void addSpread(Map<String, Number> values, String name, Snapshot spread) {
    Map.of(
            "max", (double) spread.getMax(),
            "mean", spread.getMean(),
            "min", (double) spread.getMin(),
            "stddev", spread.getStdDev(),
            "p50", spread.getMedian(),
            "p75", spread.get75thPercentile(),
            "p95", spread.get95thPercentile(),
            "p98", spread.get98thPercentile(),
            "p99", spread.get99thPercentile(),
            "p999", spread.get999thPercentile())
        .forEach((part, nanos) -> values.put(name + "." + part, nanos / NANOS_PER_MILLI));
  }
}
