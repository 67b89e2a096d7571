package dev.gale.web.live;

import dev.gale.plan.PlannedExecutor;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an executor did between two readings.
 *
 * @param queueSize the capacity of its receive queue
 * @param steadyFailRate the worker's own figure, if it has sent one
 * @param followersShare of the time, that its calls spent in the bolts chained to it
 */
public record ExecutorRates(
    PlannedExecutor executor,
    ExecutorTotals before,
    ExecutorTotals now,
    int queueSize,
    @Nullable Double steadyFailRate,
    double followersShare) {
  /** Counts begin again with each worker. */
  public ExecutorRates {
    if (before.startedAtMillis() != now.startedAtMillis()) {
      before = ExecutorTotals.atStart(now.startedAtMillis());
    }
  }

  ExecutorRates leading(ExecutorRates follower) {
    return new ExecutorRates(
        executor, before, now, queueSize, steadyFailRate, follower.shareOfCalls());
  }

  /** Fails a second, which does not drop to 0 between two bursts of timeouts. */
  public double failRate() {
    return steadyFailRate == null ? perSecond(ExecutorTotals::failed) : steadyFailRate;
  }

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

  /** The share of the time that it spent in its own {@code execute}, or still does. */
  public double busy() {
    long millis = now.takenAtMillis() - before.takenAtMillis();
    long stalled = now.vitals().stalledNanos() - before.vitals().stalledNanos();
    if (stalled > 0 && before.vitals().stalledNanos() > 0 && gain(ExecutorTotals::executed) == 0) {
      return 1; // One call throughout, whose length is known only to the second.
    }
    double unfinished = millis <= 0 ? 0 : stalled / 1e6 / millis;
    return Math.max(0, Math.min(1, shareOfCalls() - followersShare + unfinished));
  }

  private double shareOfCalls() {
    return perSecond(ExecutorTotals::executed) * executeMillis() / 1000;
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
