package dev.gale.runtime.stats;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ExecutorSpecificStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SpoutStats;

/** The tallies of one executor, across its restarts, and Storm's view of them. */
public final class ExecutorTallies {
  private static final String ALL_TIME = ":all-time";

  public final AtomicLong reportedErrors = new AtomicLong();

  /** How long a spout was not asked for tuples, by the reason. */
  public final AtomicLong nanosAtMaxPending = new AtomicLong();

  public final AtomicLong nanosInactive = new AtomicLong();
  public final AtomicLong nanosBackPressured = new AtomicLong();

  /** Rounds of {@code nextTuple} that emitted nothing. */
  public final AtomicLong emptyCalls = new AtomicLong();

  /** The trees that a spout failed when it last looked for timeouts. */
  public final AtomicLong timedOutAtLastSweep = new AtomicLong();

  private final boolean isSpout;
  private final Map<GlobalStreamId, StreamTally> byStream = new ConcurrentHashMap<>();
  private final List<TimeWindow> windows =
      List.of(new TimeWindow(600), new TimeWindow(10_800), new TimeWindow(86_400));

  public ExecutorTallies(boolean isSpout) {
    this.isSpout = isSpout;
  }

  /** For any thread. */
  public StreamTally of(GlobalStreamId stream) {
    return byStream.computeIfAbsent(stream, s -> new StreamTally());
  }

  /** For any thread. */
  public long total(ToLongFunction<StreamTally> count) {
    return byStream.values().stream().mapToLong(count).sum();
  }

  /** A copy that does not change. */
  public Map<GlobalStreamId, StreamTally> snapshot() {
    return TimeWindow.difference(byStream, Map.of());
  }

  /** The figures by time window. For one thread, at least once in 30 s while they change. */
  public ExecutorStats render(long uptimeSeconds) {
    Map<GlobalStreamId, StreamTally> now = snapshot();
    Map<String, Map<GlobalStreamId, StreamTally>> byWindow = new HashMap<>();
    byWindow.put(ALL_TIME, now);
    windows.forEach(window -> byWindow.put(window.name(), window.advance(uptimeSeconds, now)));

    Table<String> outputs = new Table<>(byWindow, GlobalStreamId::get_streamId);
    Table<GlobalStreamId> inputs = new Table<>(byWindow, Function.identity());
    ExecutorSpecificStats specific =
        isSpout
            ? ExecutorSpecificStats.spout(
                new SpoutStats(
                    outputs.counts(t -> t.acked),
                    outputs.counts(t -> t.failed),
                    outputs.cells(t -> t.ackSamples, StreamTally::ackMillis)))
            : ExecutorSpecificStats.bolt(
                new BoltStats(
                    inputs.counts(t -> t.acked),
                    inputs.counts(t -> t.failed),
                    inputs.cells(t -> t.ackSamples, StreamTally::ackMillis),
                    inputs.counts(t -> t.executed),
                    inputs.cells(t -> t.executeSamples, StreamTally::executeMillis)));
    double sampleRate = 1;
    return new ExecutorStats(
        outputs.counts(t -> t.emitted), outputs.counts(t -> t.transferred), specific, sampleRate);
  }

  /** Window by stream. As on Storm, a stream with nothing to count has no entry. */
  private record Table<K>(
      Map<String, Map<GlobalStreamId, StreamTally>> byWindow, Function<GlobalStreamId, K> key) {

    Map<String, Map<K, Long>> counts(ToLongFunction<StreamTally> count) {
      return cells(count, count::applyAsLong);
    }

    <V> Map<String, Map<K, V>> cells(
        ToLongFunction<StreamTally> count, Function<StreamTally, V> value) {
      Map<String, Map<K, V>> table = new HashMap<>();
      byWindow.forEach(
          (window, tallies) -> {
            Map<K, V> row = new HashMap<>();
            tallies.forEach(
                (stream, tally) -> {
                  if (count.applyAsLong(tally) > 0) {
                    row.put(key.apply(stream), value.apply(tally));
                  }
                });
            table.put(window, row);
          });
      return table;
    }
  }
}
