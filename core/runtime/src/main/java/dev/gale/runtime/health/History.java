package dev.gale.runtime.health;

import static dev.gale.control.Recent.HISTORY_MILLIS;
import static dev.gale.control.Recent.STEP_MILLIS;

import dev.gale.control.Recent;
import dev.gale.control.Totals;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Keeps the rates of a worker's spouts for some minutes, and all its totals for some seconds. */
final class History {
  private record Reading(long millis, Map<Integer, Totals> totals) {}

  private final Set<Integer> spouts;
  private final Supplier<Map<Integer, Totals>> totals;
  private final Deque<Recent.Step> steps = new ArrayDeque<>();
  private Reading earlier;
  private Reading latest;

  /** Both the spouts and the totals go by the executor's index. */
  History(Set<Integer> spouts, Supplier<Map<Integer, Totals>> totals, long startMillis) {
    this.spouts = spouts;
    this.totals = totals;
    latest = new Reading(startMillis, Map.of());
    earlier = latest;
  }

  /** Call at least once in each step. */
  void look(long nowMillis) {
    if (nowMillis / STEP_MILLIS == latest.millis / STEP_MILLIS) {
      return;
    }
    earlier = latest;
    latest = new Reading(nowMillis, totals.get());
    double seconds = (latest.millis - earlier.millis) / 1e3;
    if (!spouts.isEmpty() && seconds > 0) {
      long samples = gain(each -> each.vitals().ackSamples());
      steps.addLast(
          new Recent.Step(
              nowMillis - nowMillis % STEP_MILLIS,
              gain(Totals::emitted) / seconds,
              gain(Totals::acked) / seconds,
              gain(Totals::failed) / seconds,
              samples == 0 ? 0 : gain(each -> each.vitals().ackNanos()) / 1e6 / samples));
    }
    if (steps.size() > HISTORY_MILLIS / STEP_MILLIS) {
      steps.removeFirst();
    }
  }

  private long gain(ToLongFunction<Totals> count) {
    return sum(latest, count) - sum(earlier, count);
  }

  private long sum(Reading reading, ToLongFunction<Totals> count) {
    long sum = 0;
    for (int spout : spouts) {
      Totals own = reading.totals.get(spout);
      sum += own == null ? 0 : count.applyAsLong(own);
    }
    return sum;
  }

  Recent recent(Map<Integer, Double> failRates) {
    return new Recent(earlier.millis, earlier.totals, failRates, List.copyOf(steps), 0);
  }
}
