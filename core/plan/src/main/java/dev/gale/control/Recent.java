package dev.gale.control;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A worker's last minutes, so that the first look at it shows rates and charts.
 *
 * @param earlier the executors' totals at {@code earlierMillis}, some seconds ago, by their index
 * @param failRates fails a second, by index, over a time that spans the bursts of timeouts
 * @param history oldest first, and empty if the worker has no spout
 * @param idleMillis how long it has been drained with no bolt at work, as far as requests have seen
 */
public record Recent(
    long earlierMillis,
    Map<Integer, Totals> earlier,
    Map<Integer, Double> failRates,
    List<Step> history,
    long idleMillis)
    implements Serializable {

  public static final long STEP_MILLIS = 5000;
  public static final long HISTORY_MILLIS = 600_000;

  public Recent idleFor(long millis) {
    return new Recent(earlierMillis, earlier, failRates, history, millis);
  }

  /**
   * The tuples a second of the worker's spouts, and their complete latency.
   *
   * @param millis the step's end, a multiple of {@link #STEP_MILLIS} so that workers' steps match
   */
  public record Step(long millis, double emitted, double acked, double failed, double ackMillis)
      implements Serializable {}
}
