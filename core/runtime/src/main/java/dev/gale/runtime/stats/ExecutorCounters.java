package dev.gale.runtime.stats;

import dev.gale.control.Totals;
import dev.gale.control.Vitals;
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
import org.apache.storm.utils.Utils;

/** The counters of one executor, across its restarts, and Storm's view of them. */
public final class ExecutorCounters {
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

  /** And those of all times. */
  public final AtomicLong timedOut = new AtomicLong();

  private final boolean isSpout;
  private final Map<GlobalStreamId, StreamCounters> byStream = new ConcurrentHashMap<>();
  private final List<TimeWindow> windows =
      List.of(new TimeWindow(600), new TimeWindow(10_800), new TimeWindow(86_400));

  public ExecutorCounters(boolean isSpout) {
    this.isSpout = isSpout;
  }

  /** For any thread. */
  public StreamCounters of(GlobalStreamId stream) {
    return byStream.computeIfAbsent(stream, s -> new StreamCounters());
  }

  /** For any thread. */
  public long total(ToLongFunction<StreamCounters> count) {
    long sum = 0;
    for (StreamCounters counts : byStream.values()) {
      sum += count.applyAsLong(counts);
    }
    return sum;
  }

  /** As {@link #total}, without ticks, metrics and the system's other streams. */
  public long ofUserStreams(ToLongFunction<StreamCounters> count) {
    long sum = 0;
    for (var stream : byStream.entrySet()) {
      if (isUsers(stream.getKey())) {
        sum += count.applyAsLong(stream.getValue());
      }
    }
    return sum;
  }

  private static boolean isUsers(GlobalStreamId stream) {
    return !Utils.isSystemId(stream.get_streamId());
  }

  /** For any thread. */
  public Totals totals(Vitals vitals) {
    Map<String, Long> executedFrom = new HashMap<>();
    byStream.forEach(
        (stream, counts) -> {
          if (counts.executed > 0 && isUsers(stream)) {
            executedFrom.merge(stream.get_componentId(), counts.executed, Long::sum);
          }
        });
    return new Totals(
        ofUserStreams(c -> c.emitted),
        ofUserStreams(c -> c.acked),
        ofUserStreams(c -> c.failed),
        executedFrom,
        vitals);
  }

  /** For any thread. */
  public Vitals vitals(long queued, long stalledNanos) {
    return new Vitals(
        total(c -> c.ackNanos),
        total(c -> c.ackSamples),
        total(c -> c.executeNanos),
        total(c -> c.executeSamples),
        queued,
        stalledNanos);
  }

  /** A copy that does not change. */
  public Map<GlobalStreamId, StreamCounters> snapshot() {
    return TimeWindow.difference(byStream, Map.of());
  }

  /** The figures by time window. For one thread, at least once in 30 s while they change. */
  public ExecutorStats render(long uptimeSeconds) {
    Map<GlobalStreamId, StreamCounters> now = snapshot();
    Map<String, Map<GlobalStreamId, StreamCounters>> byWindow = new HashMap<>();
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
                    outputs.cells(t -> t.ackSamples, StreamCounters::ackMillis)))
            : ExecutorSpecificStats.bolt(
                new BoltStats(
                    inputs.counts(t -> t.acked),
                    inputs.counts(t -> t.failed),
                    inputs.cells(t -> t.ackSamples, StreamCounters::ackMillis),
                    inputs.counts(t -> t.executed),
                    inputs.cells(t -> t.executeSamples, StreamCounters::executeMillis)));
    double sampleRate = 1;
    return new ExecutorStats(
        outputs.counts(t -> t.emitted), outputs.counts(t -> t.transferred), specific, sampleRate);
  }

  /** Window by stream. As on Storm, a stream with nothing to count has no entry. */
  private record Table<K>(
      Map<String, Map<GlobalStreamId, StreamCounters>> byWindow, Function<GlobalStreamId, K> key) {

    Map<String, Map<K, Long>> counts(ToLongFunction<StreamCounters> count) {
      return cells(count, count::applyAsLong);
    }

    <V> Map<String, Map<K, V>> cells(
        ToLongFunction<StreamCounters> count, Function<StreamCounters, V> value) {
      Map<String, Map<K, V>> table = new HashMap<>();
      byWindow.forEach(
          (window, counters) -> {
            Map<K, V> row = new HashMap<>();
            counters.forEach(
                (stream, counts) -> {
                  if (count.applyAsLong(counts) > 0) {
                    row.put(key.apply(stream), value.apply(counts));
                  }
                });
            table.put(window, row);
          });
      return table;
    }
  }
}
