package dev.gale.runtime.health;

import dev.gale.control.Symptom;
import dev.gale.runtime.sampling.ThreadPosition;
import dev.gale.runtime.stats.ExecutorCounters;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the executors of one thread do not open, are stuck, or cannot keep up. It counts the
 * seconds that it is told of, so a pause of the whole JVM is not held against them.
 */
final class ThreadWatch {
  private static final int STUCK_SECONDS = 6;

  /** However long its calls usually take. */
  private static final int LONGEST_CALL_SECONDS = 600;

  private static final int SLOW_TO_OPEN_SECONDS = 5;

  /** Senders are held back well before the queue is full, as each has only its share of it. */
  private static final double FULL = 0.5;

  private final List<? extends Watched> chain;
  private final int queueSize;
  private final int spoutStuckSeconds;
  private final Latch stuck = new Latch(1, 6);
  private final Latch behind = new Latch(5, 8);
  private final UsualPause call = new UsualPause();

  /** By place in the chain: how often the thread was seen there while it was behind, and where. */
  private final int[] sightings;

  private final @Nullable String[] stacks;
  private @Nullable Symptom opening;
  private @Nullable Symptom stuckAt;
  private int openingSeconds;
  private long progress;
  private long executed;
  private int stalledSeconds;
  private int stalledPlace;

  /**
   * Watches a leader and its followers.
   *
   * @param timeoutSeconds the message timeout. Many spouts wait in {@code nextTuple} for their
   *     source, which does no harm for less than that.
   */
  ThreadWatch(List<? extends Watched> chain, int queueSize, int timeoutSeconds) {
    this.chain = chain;
    this.queueSize = queueSize;
    spoutStuckSeconds = Math.max(STUCK_SECONDS, timeoutSeconds);
    sightings = new int[chain.size()];
    stacks = new String[chain.size()];
  }

  /** Call once a second. */
  void look(long nowMillis) {
    lookForOpening(nowMillis);
    ThreadPosition stall = lookForStall(nowMillis);
    lookForStuck(stall, nowMillis);
    lookForBacklog(stall, nowMillis);
  }

  private void lookForOpening(long nowMillis) {
    for (Watched executor : chain) {
      if (executor.isOpening()) {
        String component = executor.planned().component();
        Symptom known = opening;
        if (known == null || !known.component().equals(component)) {
          openingSeconds = 0;
          opening = new Symptom(Symptom.Kind.OPENING, component, nowMillis, null);
        } else if (++openingSeconds == SLOW_TO_OPEN_SECONDS) {
          String stack = executor.position().stack();
          opening = new Symptom(Symptom.Kind.OPENING, component, known.sinceMillis(), stack);
        }
        return;
      }
    }
    opening = null;
  }

  /** Where the thread is, if it is at work and has got nothing done for a second. */
  private @Nullable ThreadPosition lookForStall(long nowMillis) {
    long before = progress;
    progress = 0;
    for (Watched executor : chain) {
      ExecutorCounters counters = executor.counters();
      progress += counters.total(counts -> counts.executed + counts.emitted);
      if (executor.planned().isSpout()) {
        progress += counters.emptyCalls.get() + counters.total(c -> c.acked + c.failed);
      }
    }
    Watched leader = chain.get(0);
    if (progress != before) {
      call.ended(stalledSeconds, nowMillis);
    } else if (opening == null && !leader.isWaiting()) {
      ThreadPosition position = leader.position();
      if (position.isAtWork()) {
        stalledSeconds++;
        stalledPlace = placeOf(position);
        return position;
      }
    }
    stalledSeconds = 0;
    return null;
  }

  /** A bolt whose calls are always long is slow, and a spout may sleep between its polls. */
  private void lookForStuck(@Nullable ThreadPosition stall, long nowMillis) {
    long limit =
        Math.max(
            isSpout(stalledPlace) ? spoutStuckSeconds : STUCK_SECONDS,
            Math.min(LONGEST_CALL_SECONDS, 2 * call.seconds()));
    stuck.observe(stalledSeconds >= limit, nowMillis - TimeUnit.SECONDS.toMillis(stalledSeconds));
    if (!stuck.isOn()) {
      stuckAt = null;
    } else if (stall != null && (stalledSeconds == limit || stuckAt == null)) {
      stuckAt =
          new Symptom(
              Symptom.Kind.STUCK, componentAt(stalledPlace), stuck.sinceMillis(), stall.stack());
    }
  }

  private void lookForBacklog(@Nullable ThreadPosition stall, long nowMillis) {
    boolean holds = hasBacklog() || (stall != null && !isSpout(stalledPlace));
    behind.observe(holds, nowMillis);
    if (!behind.hasBegun()) {
      Arrays.fill(sightings, 0);
      Arrays.fill(stacks, null);
    } else if (holds && stall != null) {
      sight(stall);
    } else if (holds && (chain.size() > 1 || (behind.isOn() && stacks[0] == null))) {
      sight(chain.get(0).position());
    }
  }

  /** Whether more waits than it has done in the last second, through no fault of a later bolt. */
  private boolean hasBacklog() {
    Watched leader = chain.get(0);
    if (leader.planned().isSpout()) {
      return false;
    }
    long before = executed;
    executed = leader.counters().total(counts -> counts.executed);
    long queued = leader.queued();
    return (queued > executed - before || queued >= FULL * queueSize)
        && opening == null
        && !leader.isWaiting()
        && chain.stream().noneMatch(Watched::isBackPressured);
  }

  private void sight(ThreadPosition position) {
    if (position.isAtWork()) {
      int place = placeOf(position);
      sightings[place]++;
      if (stacks[place] == null) {
        stacks[place] = position.stack();
      }
    }
  }

  void addSymptomsTo(List<Symptom> symptoms) {
    if (opening != null) {
      symptoms.add(opening);
    }
    if (stuckAt != null) {
      symptoms.add(stuckAt);
    }
    if (behind.isOn()) {
      int most = 0;
      for (int place = 1; place < sightings.length; place++) {
        most = sightings[place] > sightings[most] ? place : most;
      }
      symptoms.add(
          new Symptom(
              Symptom.Kind.BACKED_UP, componentAt(most), behind.sinceMillis(), stacks[most]));
    }
  }

  /** How long the executor at this place has been in a call that has yet to return, at least. */
  long stalledNanos(int place) {
    return place == stalledPlace ? TimeUnit.SECONDS.toNanos(stalledSeconds) : 0;
  }

  private int placeOf(ThreadPosition position) {
    return Math.min(position.placeInChain(), chain.size() - 1);
  }

  private boolean isSpout(int place) {
    return chain.get(place).planned().isSpout();
  }

  private String componentAt(int place) {
    return chain.get(place).planned().component();
  }
}
