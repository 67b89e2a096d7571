package dev.gale.bench.process;

import java.io.IOException;
import java.time.Duration;

/** Waits for what another process will bring about. */
public final class Await {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** May throw to end the wait at once. */
  public interface Condition {
    boolean holds() throws IOException, InterruptedException;
  }

  private Await() {}

  public static void until(String what, Duration limit, Condition condition)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new BenchmarkException("waited " + limit.toSeconds() + " s in vain for " + what);
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }
}
