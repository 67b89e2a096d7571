package dev.gale.nimbus.health;

import dev.gale.bridge.ClusterException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call that may hang for minutes. It runs on a thread of its own, so that callers can give up.
 * Those who come while one is late share it, so an outage piles up no threads. Thread-safe.
 */
final class SharedCall<T> {
  private static final Duration LATE = Duration.ofSeconds(1);

  /** One run of the call. */
  record Attempt<T>(CompletableFuture<T> result, long startedAtNanos) {
    Duration age() {
      return Duration.ofNanos(System.nanoTime() - startedAtNanos);
    }

    /** Empty if it has no result after this wait. Throws what the call has thrown. */
    Optional<T> await(Duration wait) {
      try {
        return Optional.of(result.get(wait.toNanos(), TimeUnit.NANOSECONDS));
      } catch (TimeoutException late) {
        return Optional.empty();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause
            ? cause
            : new IllegalStateException(e.getCause());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ClusterException("Interrupted while waiting for Flink", e);
      }
    }
  }

  private final String name;
  private final Supplier<T> call;
  private @Nullable Attempt<T> oldest;

  SharedCall(String name, Supplier<T> call) {
    this.name = name;
    this.call = call;
  }

  /** One that is not late is not shared, as it may have begun before the caller's last change. */
  synchronized Attempt<T> attempt() {
    if (oldest == null || oldest.result.isDone()) {
      oldest = start();
      return oldest;
    }
    return oldest.age().compareTo(LATE) < 0 ? start() : oldest;
  }

  private Attempt<T> start() {
    return new Attempt<>(CompletableFuture.supplyAsync(call, this::runApart), System.nanoTime());
  }

  private void runApart(Runnable task) {
    Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
    thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
    thread.setDaemon(true);
    thread.start();
  }
}
