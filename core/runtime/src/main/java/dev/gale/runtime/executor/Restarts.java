package dev.gale.runtime.executor;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says whether an executor's crash can be recovered from with a new instance, and when that may
 * start.
 */
final class Restarts {
  private static final Duration FIRST_DELAY = Duration.ofMillis(10);
  private static final Duration MAX_DELAY = Duration.ofSeconds(5);

  /** An instance that lasts this long ends a run of crashes. */
  private static final Duration STABLE = Duration.ofSeconds(10);

  private static final int MAX_CAUSES = 20;

  private Duration next = FIRST_DELAY;
  private long startedAt;

  void started() {
    startedAt = System.nanoTime();
  }

  /** Ask once for each crash. */
  Duration delay() {
    Duration delay = System.nanoTime() - startedAt > STABLE.toNanos() ? FIRST_DELAY : next;
    next = Collections.min(List.of(delay.multipliedBy(2), MAX_DELAY));
    return delay;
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
