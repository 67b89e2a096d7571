package dev.gale.web.live;

import dev.gale.plan.PlannedExecutor;
import java.util.function.ToLongFunction;

/**
 * What an executor did between two readings.
 *
 * @param queueSize the capacity of its receive queue
 */
public record ExecutorRates(
    PlannedExecutor executor, ExecutorTotals before, ExecutorTotals now, int queueSize) {
  /** Counts begin again with each worker. */
  public ExecutorRates {
    if (before.startedAtMillis() != now.startedAtMillis()) {
      before = ExecutorTotals.atStart(now.startedAtMillis());
    }
  }

  /** An idle worker sends no new report. */
  public double perSecond(ToLongFunction<ExecutorTotals> count) {
    long millis = now.takenAtMillis() - before.takenAtMillis();
    return millis <= 0 ? 0 : gain(count) * 1000.0 / millis;
  }

  /** A spout's complete latency, or a bolt's process latency. */
  public double ackMillis() {
    return meanMillis(r -> r.vitals().ackNanos(), r -> r.vitals().ackSamples());
  }

  public double executeMillis() {
    return meanMillis(r -> r.vitals().executeNanos(), r -> r.vitals().executeSamples());
  }

  /** The share of the time that it spent in {@code execute}. */
  public double busy() {
    return Math.min(1, perSecond(ExecutorTotals::executed) * executeMillis() / 1000);
  }

  public double queueFill() {
    return Math.min(1, (double) now.vitals().queued() / queueSize);
  }

  private double meanMillis(
      ToLongFunction<ExecutorTotals> nanos, ToLongFunction<ExecutorTotals> samples) {
    return gain(samples) == 0 ? 0 : gain(nanos) / 1e6 / gain(samples);
  }

  private long gain(ToLongFunction<ExecutorTotals> count) {
    return Math.max(0, count.applyAsLong(now) - count.applyAsLong(before));
  }
}
