package dev.gale.flink.coordinator;

import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobCondition.Crashes;
import dev.gale.bridge.cluster.JobCondition.Trouble;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes when workers come, go, crash and fall silent, for the verdict. Thread-safe. */
final class ConditionRecord {
  /** A TaskManager that takes longer to confirm an event counts as silent. */
  static final Duration ANSWER_LIMIT = Duration.ofMillis(2500);

  /** A longer gap between two crashes ends a run of them, unless its gaps were near that. */
  private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

  private final InstantSource clock;
  private final Map<String, Crashes> crashes = new TreeMap<>();

  /** These three are by subtask. */
  private final Map<Integer, Long> reportedAt = new HashMap<>();

  private final Map<Integer, Long> unansweredSince = new HashMap<>();
  private final Map<Integer, Long> frozenSince = new HashMap<>();
  private boolean isRunning;
  private long changedAt;
  private long restarts;
  private @Nullable String loss;

  /**
   * A silence that has ended in the loss of the workers lasts until they, or a crash, are heard.
   */
  private @Nullable Trouble fatalSilence;

  private @Nullable Trouble checkpoints;
  private long mendedAt;

  ConditionRecord(InstantSource clock) {
    this.clock = clock;
    changedAt = clock.millis();
  }

  synchronized void allReady() {
    if (!isRunning) {
      isRunning = true;
      changedAt = clock.millis();
      loss = null;
      fatalSilence = null;
    }
  }

  /** A subtask has ended, and so all will. */
  synchronized void lost(@Nullable String cause) {
    if (isRunning) {
      fatalSilence = silence();
      isRunning = false;
      changedAt = fatalSilence == null ? clock.millis() : fatalSilence.since();
      restarts++;
    }
    loss = loss == null ? cause : loss;
    reportedAt.clear();
    unansweredSince.clear();
    frozenSince.clear();
  }

  synchronized void reported(int subtask) {
    reportedAt.put(subtask, clock.millis());
  }

  /** An event is on its way to the subtask's TaskManager. */
  synchronized void asked(int subtask) {
    unansweredSince.putIfAbsent(subtask, clock.millis());
  }

  synchronized void answered(int subtask) {
    Long since = unansweredSince.remove(subtask);
    if (since != null && isOverdue(since)) {
      mendedAt = clock.millis();
    }
  }

  /** The TaskManager has heard nothing from the worker's JVM for so long, or for 0 s again. */
  synchronized void silent(int subtask, long seconds) {
    if (seconds > 0) {
      frozenSince.putIfAbsent(subtask, clock.millis() - Duration.ofSeconds(seconds).toMillis());
    } else if (frozenSince.remove(subtask) != null) {
      mendedAt = clock.millis();
    }
  }

  synchronized void crashed(String component) {
    long now = clock.millis();
    fatalSilence = null;
    Crashes before = crashes.get(component);
    long total = before == null ? 1 : before.total() + 1;
    // The verdict waits twice the longest gap for the next crash, which must not end that verdict.
    if (before == null
        || now - before.lastAt() > Math.max(LONGEST_GAP.toMillis(), 2 * before.longestGap())) {
      crashes.put(component, new Crashes(component, total, 1, now, now, 0));
    } else {
      long gap =
          Math.min(LONGEST_GAP.toMillis(), Math.max(before.longestGap(), now - before.lastAt()));
      crashes.put(
          component, new Crashes(component, total, before.inRun() + 1, before.firstAt(), now, gap));
    }
  }

  /** {@code trouble} is null while checkpoints complete. */
  synchronized void checkpoints(@Nullable String trouble, Duration sinceLast) {
    Trouble before = checkpoints;
    if (trouble != null) {
      long since = before == null ? clock.millis() - sinceLast.toMillis() : before.since();
      checkpoints = new Trouble(trouble, since);
    } else if (before != null) {
      checkpoints = null;
      mendedAt = clock.millis();
    }
  }

  synchronized JobCondition now() {
    long now = clock.millis();
    return new JobCondition(
        now,
        changedAt,
        restarts,
        loss,
        reportedAt.size(),
        reportedAt.values().stream().min(Long::compare).orElse(now),
        List.copyOf(crashes.values()),
        silence(),
        checkpoints,
        mendedAt);
  }

  private @Nullable Trouble silence() {
    return Stream.concat(
            unansweredSince.values().stream()
                .filter(this::isOverdue)
                .map(since -> new Trouble("A worker's TaskManager does not answer.", since)),
            frozenSince.values().stream()
                .map(
                    since ->
                        new Trouble(
                            "A worker's JVM is frozen, or collects garbage all the time.", since)))
        .min(Comparator.comparingLong(Trouble::since))
        .orElse(fatalSilence);
  }

  private boolean isOverdue(long askedAt) {
    return clock.millis() - askedAt >= ANSWER_LIMIT.toMillis();
  }
}
