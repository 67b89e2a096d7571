package dev.gale.web.live;

import dev.gale.plan.PlannedExecutor;
import java.util.function.ToLongFunction;

/**
 * What an executor did between two readings.
 *
 * @param queueSize the weight of tuples that it may have waiting
 */
public record Activity(PlannedExecutor executor, Reading before, Reading now, int queueSize) {
  /** Counts begin again with each worker. */
  public Activity {
    if (before.startedAtMillis() != now.startedAtMillis()) {
      before = Reading.atStart(now.startedAtMillis());
    }
  }

  /** An idle worker sends no new report. */
  public double perSecond(ToLongFunction<Reading> count) {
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
    return Math.min(1, perSecond(Reading::executed) * executeMillis() / 1000);
  }

  public double queueFill() {
    return Math.min(1, (double) now.vitals().queued() / queueSize);
  }

  private double meanMillis(ToLongFunction<Reading> nanos, ToLongFunction<Reading> samples) {
    return gain(samples) == 0 ? 0 : gain(nanos) / 1e6 / gain(samples);
  }

  private long gain(ToLongFunction<Reading> count) {
    return Math.max(0, count.applyAsLong(now) - count.applyAsLong(before));
  }
}
