package dev.gale.flink.coordinator;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Notices that checkpoints no longer complete, which stops all acks. Flink tells a coordinator
 * nothing of one that fails at its trigger, and never why one has failed. So this goes by the time
 * since the last, and then asks for a checkpoint itself to hear the cause. Thread-safe.
 */
final class CheckpointWatch {
  private static final int MISSED_INTERVALS = 3;

  /** For one that has not failed, and may only be large. */
  private static final Duration SLOW = Duration.ofMinutes(1);

  private final Duration interval;
  private final LongSupplier nanoClock;
  private final Supplier<CompletableFuture<?>> trigger;
  private boolean isRunning;
  private long since;
  private @Nullable CompletableFuture<?> cut;
  private @Nullable CompletableFuture<?> asked;
  private @Nullable String cause;

  CheckpointWatch(
      Duration interval, LongSupplier nanoClock, Supplier<CompletableFuture<?>> trigger) {
    this.interval = interval;
    this.nanoClock = nanoClock;
    this.trigger = trigger;
  }

  /** A topology that restarts takes no checkpoints, and says so by itself. */
  synchronized void setRunning(boolean isRunning) {
    if (this.isRunning != isRunning) {
      this.isRunning = isRunning;
      completed();
    }
  }

  /** A cut that is stuck has a report of its own. */
  synchronized void cutting(CompletableFuture<?> cut) {
    this.cut = cut;
  }

  synchronized void completed() {
    since = nanoClock.getAsLong();
    asked = null;
    cause = null;
  }

  synchronized Duration sinceLast() {
    return Duration.ofNanos(nanoClock.getAsLong() - since);
  }

  /** Call every few seconds. Returns what is wrong now, if anything. */
  synchronized @Nullable String check() {
    Duration waited = sinceLast();
    Duration overdue = waited.minus(interval.multipliedBy(MISSED_INTERVALS));
    if (!isRunning || overdue.isNegative()) {
      return null;
    }
    if (asked != null && asked.isDone()) {
      cause = causeOf(asked).orElse(cause);
      asked = null;
    }
    if (asked == null) {
      asked = trigger.get();
    }
    String trouble =
        "No checkpoint has completed for %d s, and acks wait until one does. "
            .formatted(waited.toSeconds());
    if (cause != null) {
      return trouble
          + "Check that their folder is writable and has room. The last one failed with "
          + cause;
    }
    return overdue.compareTo(SLOW) < 0 || (cut != null && !cut.isDone())
        ? null
        : trouble + "Their storage may be slow or out of reach; the JobManager's log has more.";
  }

  /** Flink also turns a checkpoint down while another is under way, and then gives no cause. */
  private static Optional<String> causeOf(CompletableFuture<?> done) {
    Throwable failure = done.handle((unused, error) -> error).join();
    return Optional.ofNullable(failure)
        .map(error -> ExceptionUtils.stripCompletionException(error).getCause())
        .flatMap(cause -> ExceptionUtils.findThrowable(cause, root -> root.getCause() == null))
        .map(root -> root.toString().lines().findFirst().orElse(""));
  }
}
