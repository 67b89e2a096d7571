package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import dev.gale.runtime.sync.BiasedLock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The states of one task, and the heap that their caches share. Thread-safe. */
final class TaskState {
  /** In a loop, the cut may be waiting for this very task. */
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  final BiasedLock lock = new BiasedLock(Thread.currentThread());
  final StateCodec codec;
  final long budget;

  /** An estimate of what the caches take. */
  long bytes;

  /** While the bolt is in {@code initState}, where it may keep what it gets for good. */
  boolean isPinning;

  long pinnedBytes;

  private final Function<String, StateStore.Table> tables;
  private final BooleanSupplier mayWrite;
  private final Map<String, ManagedState<?, ?>> states = new HashMap<>();
  private long limit;

  TaskState(
      Function<String, StateStore.Table> tables,
      StateCodec codec,
      long budget,
      BooleanSupplier mayWrite) {
    this.tables = tables;
    this.codec = codec;
    this.budget = budget;
    this.mayWrite = mayWrite;
    limit = budget;
  }

  ManagedState<?, ?> open(String name) {
    boolean held = lock.lock();
    try {
      return states.computeIfAbsent(
          name,
          unused -> new ManagedState<>(this, new FilteredTable(tables.apply(name), budget / 2)));
    } finally {
      lock.unlock(held);
    }
  }

  /**
   * Puts every change in the store, and then runs {@code freeze} before another thread can write.
   */
  void save(Runnable freeze) {
    boolean held = lock.lock();
    try {
      states.values().forEach(ManagedState::write);
      freeze.run();
    } finally {
      lock.unlock(held);
    }
  }

  /** The time to make room, since the bolt has finished with the values that it took. */
  void betweenTuples() {
    if (bytes > limit) {
      boolean held = lock.lock();
      try {
        makeRoom();
      } finally {
        lock.unlock(held);
      }
    }
  }

  /** For one call that fills the cache by itself. Under the lock. */
  void beforeGrowing() {
    if (bytes > limit + budget) {
      makeRoom();
    }
  }

  private void makeRoom() {
    long start = System.nanoTime();
    while (bytes > 2 * budget
        && !mayWrite.getAsBoolean()
        && System.nanoTime() - start < MAX_WAIT_NANOS
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(1_000_000);
    }
    if (mayWrite.getAsBoolean()) {
      states.values().forEach(ManagedState::write);
    }
    // The first pass spares what was used since the last.
    for (int pass = 0; pass < 2 && bytes > budget / 4 * 3; pass++) {
      states.values().forEach(state -> state.evictDownTo(budget / 2));
    }
    limit = Math.max(budget, bytes + bytes / 4);
  }
}
