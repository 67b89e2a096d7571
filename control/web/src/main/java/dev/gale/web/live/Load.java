package dev.gale.web.live;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The present figures of some executors together. */
public record Load(List<ExecutorRates> executors) {
  /** Senders are held back well before the queue is full, as each has only its share of it. */
  private static final double BACK_PRESSURE_FILL = 0.5;

  public double perSecond(ToLongFunction<ExecutorTotals> count) {
    return executors.stream().mapToDouble(executor -> executor.perSecond(count)).sum();
  }

  public double failRate() {
    return executors.stream().mapToDouble(ExecutorRates::failRate).sum();
  }

  public long total(ToLongFunction<ExecutorTotals> count) {
    return executors.stream().map(ExecutorRates::now).mapToLong(count).sum();
  }

  public double ackMillis() {
    return mean(ExecutorRates::ackMillis, ExecutorTotals::acked);
  }

  public double executeMillis() {
    return mean(ExecutorRates::executeMillis, ExecutorTotals::executed);
  }

  /** Of the busiest executor, as with Storm's capacity. */
  public double busy() {
    return executors.stream().mapToDouble(ExecutorRates::busy).max().orElse(0);
  }

  public double queueFill() {
    return executors.stream().mapToDouble(ExecutorRates::queueFill).max().orElse(0);
  }

  public boolean holdsSendersBack() {
    return queueFill() >= BACK_PRESSURE_FILL;
  }

  private double mean(
      ToDoubleFunction<ExecutorRates> value, ToLongFunction<ExecutorTotals> weight) {
    double all = perSecond(weight);
    return all == 0
        ? 0
        : executors.stream().mapToDouble(e -> value.applyAsDouble(e) * e.perSecond(weight)).sum()
            / all;
  }
}
