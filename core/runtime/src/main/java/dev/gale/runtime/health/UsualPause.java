package dev.gale.runtime.health;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Learns how long something pauses when all is well: the second longest pause of the last hour. One
 * that stands alone may have been an outage, and must not hide the next.
 */
final class UsualPause {
  private static final long MEMORY_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** Nothing is judged so soon, and there would be many to keep. */
  private static final long LEAST_SECONDS = 2;

  private record Pause(long seconds, long endMillis) {}

  private final Deque<Pause> pauses = new ArrayDeque<>();
  private long usualSeconds;

  /** Call whenever work goes on, also after no pause. Only this changes the answer. */
  void ended(long seconds, long nowMillis) {
    if (seconds >= LEAST_SECONDS) {
      pauses.addLast(new Pause(seconds, nowMillis));
    }
    while (!pauses.isEmpty() && nowMillis - pauses.getFirst().endMillis > MEMORY_MILLIS) {
      pauses.removeFirst();
    }
    long longest = 0;
    usualSeconds = 0;
    for (Pause pause : pauses) {
      usualSeconds = Math.max(usualSeconds, Math.min(longest, pause.seconds));
      longest = Math.max(longest, pause.seconds);
    }
  }

  long seconds() {
    return usualSeconds;
  }
}
