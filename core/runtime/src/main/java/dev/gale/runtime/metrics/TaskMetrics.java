package dev.gale.runtime.metrics;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metered;
import com.codahale.metrics.Metric;
import com.codahale.metrics.Snapshot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.storm.metrics2.PerReporterGauge;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.jspecify.annotations.Nullable;

/** Reads a worker's v2 metrics by task, under the names that Storm gives consumers. Thread-safe. */
public final class TaskMetrics {
  private static final double NANOS_PER_MILLI = 1e6;

  public final StormMetricRegistry registry = new StormMetricRegistry();

  /** By task, then short name. Storm's registry goes on listing these under their task. */
  private final Map<Integer, Map<String, String>> removedNames = new ConcurrentHashMap<>();

  /** Lets a restarted task register its own metrics again. */
  public void forget(int task, int port) {
    String infix = "." + task + "." + port + "-";
    for (String name : registry.getRegistry().getNames()) {
      if (name.startsWith("storm.topology.") && name.contains(infix)) {
        removedNames
            .computeIfAbsent(task, t -> new ConcurrentHashMap<>())
            .put(name.substring(name.indexOf(infix) + infix.length()), name);
        registry.getRegistry().remove(name);
      }
    }
  }

  /** Counters, meters, histograms and timers. Reading them runs no user code. */
  public Map<String, Number> counts(int task) {
    Map<String, Number> values = new LinkedHashMap<>();
    each(
        task,
        registry.getTaskCounters(task),
        (name, counter) -> values.put(name, counter.getCount()));
    each(task, registry.getTaskMeters(task), (name, meter) -> addRates(values, name, meter));
    each(
        task,
        registry.getTaskHistograms(task),
        (name, histogram) -> {
          addSpread(values, name, histogram.getSnapshot());
          values.put(name + ".count", histogram.getCount());
        });
    each(
        task,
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
        task,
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

  private <M extends Metric> void each(
      int task, Map<String, M> metrics, BiConsumer<String, M> action) {
    removedNames
        .getOrDefault(task, Map.of())
        .forEach(
            (shortName, name) -> {
              if (!registry.getRegistry().getMetrics().containsKey(name)) {
                metrics.remove(shortName);
              }
            });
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
