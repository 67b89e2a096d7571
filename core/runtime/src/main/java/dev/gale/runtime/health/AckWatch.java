package dev.gale.runtime.health;

import dev.gale.control.Symptom;
import dev.gale.runtime.stats.ExecutorCounters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Notices that one executor's tuples fail, or that a spout waits for acks in vain. */
final class AckWatch {
  private static final int WINDOW_SECONDS = 30;
  private static final int LONGEST_WINDOW_SECONDS = 3600;
  private static final double FAILING_SHARE = 0.1;
  private static final double STILL_FAILING_SHARE = 0.05;
  private static final int LEAST_FAILS = 3;

  /** So many acks over so long a time, with no fail between them, show that the cause has gone. */
  private static final int MENDING_ACKS = 20;

  private static final int MENDING_SECONDS = 8;

  /** With no tuple to show that it has mended, failure is forgotten after this long. */
  private static final int MEMORY_SECONDS = 120;

  private record Sample(long second, long acked, long failed) {}

  private final String component;
  private final ExecutorCounters counters;
  private final long timeoutWindow;
  private final Deque<Sample> samples = new ArrayDeque<>(List.of(new Sample(0, 0, 0)));
  private final Latch capped = new Latch(5, 8);
  private Sample lastFail = samples.getFirst();
  private long failedAtLastAck;
  private long timedOut;
  private long timeoutsUntil;
  private long nanosAtMaxPending;
  private boolean isFailing;
  private boolean isByTimeouts;
  private long sinceMillis;

  AckWatch(String component, ExecutorCounters counters, int timeoutSeconds) {
    this.component = component;
    this.counters = counters;
    // Trees time out in bursts, and those that a burst replays take two timeouts to do so again.
    timeoutWindow =
        Math.min(LONGEST_WINDOW_SECONDS, Math.max(WINDOW_SECONDS, 2L * timeoutSeconds + 5));
  }

  /** Call once a second. */
  void look(long nowMillis) {
    Sample before = samples.getLast();
    Sample now =
        new Sample(
            before.second + 1,
            counters.ofUserStreams(counts -> counts.acked),
            counters.ofUserStreams(counts -> counts.failed));
    if (now.failed > before.failed) {
      lastFail = now;
    }
    if (now.acked > before.acked) {
      failedAtLastAck = now.failed;
    }
    if (counters.timedOut.get() > timedOut) {
      timedOut = counters.timedOut.get();
      timeoutsUntil = now.second + timeoutWindow;
    }
    samples.addLast(now);
    while (now.second - samples.getFirst().second > window()) {
      samples.removeFirst();
    }
    judge(now, nowMillis);

    long waited = counters.nanosAtMaxPending.get();
    boolean hasHeard = now.acked + now.failed > before.acked + before.failed;
    capped.observe(waited > nanosAtMaxPending && !hasHeard, nowMillis);
    nanosAtMaxPending = waited;
  }

  private void judge(Sample now, long nowMillis) {
    long acks = now.acked - samples.getFirst().acked;
    long fails = now.failed - samples.getFirst().failed;
    long calmSeconds = now.second - lastFail.second;
    if (!isFailing) {
      boolean areEnough =
          fails >= LEAST_FAILS || now.failed - failedAtLastAck > 1 || (hasTimeouts() && acks == 0);
      isFailing = calmSeconds == 0 && areEnough && fails >= FAILING_SHARE * (acks + fails);
      sinceMillis = nowMillis;
    } else if (hasMended(now, calmSeconds)) {
      isFailing = false;
      samples.removeIf(sample -> sample.second <= lastFail.second);
    } else {
      isFailing =
          fails >= STILL_FAILING_SHARE * (acks + fails)
              && calmSeconds < Math.max(MEMORY_SECONDS, timeoutWindow);
    }
    isByTimeouts = calmSeconds == 0 ? hasTimeouts() : isByTimeouts;
  }

  private boolean hasMended(Sample now, long calmSeconds) {
    return !hasTimeouts()
        && calmSeconds >= MENDING_SECONDS
        && now.acked - lastFail.acked >= MENDING_ACKS;
  }

  private boolean hasTimeouts() {
    return samples.getLast().second < timeoutsUntil;
  }

  private long window() {
    return hasTimeouts() ? timeoutWindow : WINDOW_SECONDS;
  }

  double failsPerSecond() {
    Sample first = samples.getFirst();
    Sample last = samples.getLast();
    return (double) (last.failed - first.failed) / Math.max(1, last.second - first.second);
  }

  void addSymptomsTo(List<Symptom> symptoms) {
    if (isFailing) {
      Symptom.Kind kind = isByTimeouts ? Symptom.Kind.TIMING_OUT : Symptom.Kind.FAILING;
      symptoms.add(new Symptom(kind, component, sinceMillis, null));
    }
    if (capped.isOn()) {
      symptoms.add(new Symptom(Symptom.Kind.AT_MAX_PENDING, component, capped.sinceMillis(), null));
    }
  }
}
