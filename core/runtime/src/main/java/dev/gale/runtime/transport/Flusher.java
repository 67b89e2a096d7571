package dev.gale.runtime.transport;

import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Flushes a worker's batching outboxes every millisecond, so that nothing waits for a sender that
 * has blocked. It sleeps while none is batching.
 */
final class Flusher implements Runnable {
  static final long PERIOD_NANOS = 1_000_000;

  private final Queue<Outbox> newcomers = new ConcurrentLinkedQueue<>();
  private final Set<Outbox> watched = new LinkedHashSet<>();
  private volatile @Nullable Thread sleeper;

  void watch(Outbox outbox) {
    newcomers.add(outbox);
    LockSupport.unpark(sleeper);
  }

  /** Runs until interrupted. */
  @Override
  public void run() {
    while (!Thread.currentThread().isInterrupted()) {
      if (watched.isEmpty()) {
        sleeper = Thread.currentThread();
        if (newcomers.isEmpty()) {
          LockSupport.park(this);
        }
        sleeper = null;
      }
      LockSupport.parkNanos(this, PERIOD_NANOS);
      tick();
    }
  }

  void tick() {
    for (Outbox outbox = newcomers.poll(); outbox != null; outbox = newcomers.poll()) {
      watched.add(outbox);
    }
    watched.removeIf(outbox -> !outbox.flushOnTimer());
  }
}
