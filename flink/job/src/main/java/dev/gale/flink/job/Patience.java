package dev.gale.flink.job;

import dev.gale.bridge.ClusterException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Paces a loop that asks Flink until it likes the answer: often at first, then less. */
public final class Patience {
  private static final long LONGEST_PAUSE_MILLIS = 250;

  private final long deadline;
  private long pauseMillis = 20;

  public Patience(Duration limit) {
    deadline = System.nanoTime() + limit.toNanos();
  }

  public boolean lasts() {
    return System.nanoTime() - deadline < 0;
  }

  public void pause() {
    pause(new CompletableFuture<>());
  }

  /** Pauses, but not past the completion of {@code news}. */
  void pause(CompletableFuture<?> news) {
    try {
      news.get(pauseMillis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException forTheCallerToSee) {
      pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, pauseMillis * 11 / 10);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for Flink", e);
    }
  }
}
