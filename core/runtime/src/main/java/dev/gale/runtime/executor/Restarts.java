package dev.gale.runtime.executor;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Says whether an executor's crash can be mended by a new instance, and when that may start. It
 * outlasts a rollback, and one thread uses it at a time.
 */
final class Restarts {
  private static final Duration FIRST_DELAY = Duration.ofMillis(10);
  private static final Duration MAX_DELAY = Duration.ofSeconds(5);

  /** An instance that lasts this long ends a run of crashes. */
  private static final Duration STABLE = Duration.ofSeconds(10);

  /**
   * What opened once in this JVM and now does not is likely to meet what it left the first time.
   */
  private static final int MAX_FAILED_REOPENS = 3;

  /**
   * An executor that gets nothing done in so many crashes and so long a time is not getting well.
   */
  private static final int MAX_FRUITLESS_CRASHES = 5;

  private static final Duration MAX_FRUITLESS_TIME = Duration.ofSeconds(30);
  private static final int MAX_CAUSES = 20;

  private final LongSupplier nanoClock;
  private Duration next = FIRST_DELAY;
  private long startedAt;
  private boolean hasEverOpened;
  private boolean isOpen;
  private int failedReopens;
  private int fruitlessCrashes;
  private long fruitlessSince;
  private long workDone;

  Restarts(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  synchronized void started() {
    startedAt = nanoClock.getAsLong();
    isOpen = false;
  }

  synchronized void opened() {
    hasEverOpened = true;
    isOpen = true;
  }

  /** Ask once for each crash. */
  synchronized Duration delay() {
    Duration delay = wasStable() ? FIRST_DELAY : next;
    next = Collections.min(List.of(delay.multipliedBy(2), MAX_DELAY));
    return delay;
  }

  /**
   * Whether new instances have failed to cure it. Ask once for each crash.
   *
   * @param work a count that rises while the executor is of use
   */
  synchronized boolean needsNewJvm(long work) {
    long now = nanoClock.getAsLong();
    failedReopens = hasEverOpened && !isOpen ? failedReopens + 1 : 0;
    if (fruitlessCrashes == 0 || work != workDone || (isOpen && wasStable())) {
      fruitlessCrashes = 0;
      fruitlessSince = now;
      workDone = work;
    }
    fruitlessCrashes++;
    return failedReopens >= MAX_FAILED_REOPENS
        || (fruitlessCrashes >= MAX_FRUITLESS_CRASHES
            && now - fruitlessSince >= MAX_FRUITLESS_TIME.toNanos());
  }

  private boolean wasStable() {
    return nanoClock.getAsLong() - startedAt > STABLE.toNanos();
  }

  /** What a new instance cannot mend: a broken JVM, or a class whose initializer has failed. */
  static Optional<Throwable> beyondRestart(Throwable crash) {
    return Stream.iterate(crash, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .filter(
            e ->
                e instanceof ExceptionInInitializerError
                    || (e instanceof VirtualMachineError && !(e instanceof StackOverflowError)))
        .findFirst();
  }
}
