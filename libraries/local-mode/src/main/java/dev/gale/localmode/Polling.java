package dev.gale.localmode;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits in real time, also while Storm's is simulated. */
public final class Polling {
  /** Long enough for an idle executor to notice that there is work. */
  public static final Duration PAUSE = Duration.ofMillis(10);

  private Polling() {}

  /** Runs {@code step} until {@code isDone}, and fails the test if that takes too long. */
  public static void await(
      long timeoutMillis, Supplier<String> what, BooleanSupplier isDone, Runnable step) {
    long start = System.nanoTime();
    while (!isDone.getAsBoolean()) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > timeoutMillis) {
        throw new AssertionError("Test timed out (" + timeoutMillis + "ms). " + what.get());
      }
      step.run();
    }
  }

  public static void pause(Duration length) {
    try {
      Thread.sleep(length.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for a topology", e);
    }
  }
}
