package dev.gale.flink.rest;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Waits for the answers of Flink's clients, and words their failures for the user. */
public final class FlinkCalls {
  public static final Duration TIMEOUT = Duration.ofMinutes(2);

  private FlinkCalls() {}

  /** {@code action} completes the sentence "Flink could not ...". */
  public static <T> T await(CompletableFuture<T> future, String action) {
    return await(future, action, TIMEOUT);
  }

  public static <T> T await(CompletableFuture<T> future, String action, Duration limit) {
    try {
      return future.get(limit.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for Flink to " + action, e);
    } catch (TimeoutException e) {
      throw timeout(action, limit, e);
    } catch (ExecutionException e) {
      throw new ClusterException("Flink could not " + action + ": " + Causes.rootOf(e), e);
    }
  }

  /** For a loop that polls Flink. */
  public static Deadline deadline(Duration limit) {
    return Deadline.after(limit, "Flink");
  }

  public static ClusterException timeout(String action, Duration limit, @Nullable Throwable cause) {
    return new ClusterException(
        "Flink did not " + action + " in " + limit.toSeconds() + " s", cause);
  }
}
