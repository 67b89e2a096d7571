package dev.gale.conformance.kit;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The two ways in which a test waits. */
public final class Waiting {
  private static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("deadline.secs", 120));

  private Waiting() {}

  /** Retries an assertion until it holds. */
  public static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        // Other tests' topologies throw on purpose, on threads of their own.
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(50))
        .atMost(DEADLINE)
        .untilAsserted(assertion);
  }

  /**
   * Gives something that must not happen the time to happen. A slow machine can only make the
   * assertion that follows pass, never fail.
   */
  public static void settle() throws InterruptedException {
    Thread.sleep(1000);
  }
}
