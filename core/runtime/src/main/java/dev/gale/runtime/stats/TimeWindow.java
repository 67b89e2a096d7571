package dev.gale.runtime.stats;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;

/** What was counted in the last so many seconds, to within a twentieth of them. */
final class TimeWindow {
  private static final int STEPS = 20;
  private static final StreamCounters NOTHING = new StreamCounters();

  private record Snapshot(long second, Map<GlobalStreamId, StreamCounters> totals) {}

  private final long seconds;
  private final Deque<Snapshot> history = new ArrayDeque<>();
  private Snapshot start = new Snapshot(0, Map.of());

  TimeWindow(long seconds) {
    this.seconds = seconds;
  }

  String name() {
    return Long.toString(seconds);
  }

  /** Takes the totals at this second, which must not change afterwards. */
  Map<GlobalStreamId, StreamCounters> advance(
      long second, Map<GlobalStreamId, StreamCounters> totals) {
    Snapshot latest = history.isEmpty() ? start : history.getLast();
    if (second - latest.second() >= seconds / STEPS) {
      history.addLast(new Snapshot(second, totals));
    }
    while (!history.isEmpty() && second - history.getFirst().second() >= seconds) {
      start = history.removeFirst();
    }
    return difference(totals, start.totals());
  }

  static Map<GlobalStreamId, StreamCounters> difference(
      Map<GlobalStreamId, StreamCounters> later, Map<GlobalStreamId, StreamCounters> earlier) {
    Map<GlobalStreamId, StreamCounters> since = new HashMap<>();
    later.forEach(
        (stream, counts) -> since.put(stream, counts.minus(earlier.getOrDefault(stream, NOTHING))));
    return since;
  }
}
