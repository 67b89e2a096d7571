package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import dev.gale.runtime.sync.BiasedLock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The states of one task, and the heap that their caches share. Thread-safe. */
final class TaskState {
  /** Flink's snapshot of the task's last cut, which must hold no later change. */
  interface Snapshot {
    boolean isTaken();

    /** It may return before the snapshot is taken. */
    void await();
  }

  /** So much of values that seem to be unchanged may be compared at each cut: some 1,500. */
  private static final long COMPARED_BYTES = 256 * 1024;

  /** Comparing this much takes about as long as one step of a search. */
  private static final int BYTES_PER_STEP = 32;

  /** The first and last few values of a call are the likely ones to be in its local variables. */
  private static final int LOANS_ON_STACK = 64;

  private static final int BYTES_PER_EVICTED = 256;

  private static final int BYTES_PER_SEARCHED = 16;

  final BiasedLock lock = new BiasedLock(Thread.currentThread());
  final StateCodec codec;
  final long budget;

  /** An estimate of what the caches take. */
  long bytes;

  /** While the bolt is in {@code initState}, where it may keep what it gets for good. */
  boolean isPinning;

  long pinnedBytes;

  /** Counts the mutable values that the bolt gets and puts. It wraps around. */
  int loans;

  private final Object bolt;
  private final Thread thread = Thread.currentThread();
  private final Function<String, StateStore.Table> tables;
  private final Snapshot snapshot;
  private final long maxEvicted;
  private final long maxSearched;
  private final Map<String, ManagedState<?, ?>> states = new HashMap<>();
  private long limit;
  private int loansBeforeCall;
  private boolean hasMadeRoomInCall;

  /** Whether a search was cut short, or a value has changed after one had not found it. */
  private boolean hidesValues;

  private long idleBytesSinceSearch;
  private long stepsOfSearch;

  /**
   * For the executor's thread.
   *
   * @param budget for the caches
   * @param heapShare the task's part of the heap, whatever budget the user has set
   */
  TaskState(
      Object bolt,
      Function<String, StateStore.Table> tables,
      StateCodec codec,
      long budget,
      long heapShare,
      Snapshot snapshot) {
    this.bolt = bolt;
    this.tables = name -> new FilteredTable(tables.apply(name), Math.max(budget, heapShare) / 2);
    this.codec = codec;
    this.budget = budget;
    this.snapshot = snapshot;
    maxEvicted = Math.max(budget, heapShare) / BYTES_PER_EVICTED;
    maxSearched = heapShare / BYTES_PER_SEARCHED;
    limit = budget;
  }

  ManagedState<?, ?> open(String name) {
    return locked(() -> states.computeIfAbsent(name, this::restore));
  }

  private ManagedState<?, ?> restore(String name) {
    StateStore.Table table = tables.apply(name);
    new KeyMigration(table, codec).run(codec.classes.areKeysCurrentIn(name), snapshot::await);
    codec.classes.setKeysCurrentIn(name);
    return new ManagedState<Object, Object>(this, table, new LentValues<>(codec, maxEvicted));
  }

  /**
   * Puts every change in the store, and then runs {@code freeze} before another thread can write.
   * Returns the note of the stored classes.
   */
  String save(Runnable freeze) {
    return locked(
        () -> {
          findHiddenChanges(hidesValues || hasMadeRoomInCall ? Long.MAX_VALUE : COMPARED_BYTES);
          write(searchIfItPays(), false);
          freeze.run();
          return codec.classes.toNote();
        });
  }

  private <T> T locked(Supplier<T> action) {
    boolean held = lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock(held);
    }
  }

  private void findHiddenChanges(long amongBytes) {
    for (ManagedState<?, ?> state : states.values()) {
      hidesValues |= state.findHiddenChanges(amongBytes);
    }
  }

  /** Once comparing idle values has cost as much as a search for those that the bolt holds. */
  private @Nullable Reachable searchIfItPays() {
    long idleBytes = states.values().stream().mapToLong(ManagedState::idleBytes).sum();
    idleBytesSinceSearch += idleBytes;
    if (idleBytes <= COMPARED_BYTES || idleBytesSinceSearch < stepsOfSearch * BYTES_PER_STEP) {
      return null;
    }
    Reachable reachable = search();
    return reachable.isComplete() ? reachable : null;
  }

  private Reachable search() {
    Reachable reachable = new Reachable(maxSearched, bolt, thread).andStaticFields();
    hidesValues |= !reachable.isComplete();
    stepsOfSearch = reachable.steps();
    idleBytesSinceSearch = 0;
    return reachable;
  }

  /** With no search, every lent value stays watched. */
  private void write(@Nullable Reachable reachable, boolean isInCall) {
    for (ManagedState<?, ?> state : states.values()) {
      state.write(entry -> isInCall && mayBeOnStack(entry) ? null : reachable);
    }
  }

  private boolean mayBeOnStack(CacheEntry<?, ?> entry) {
    return Integer.compareUnsigned(entry.lentAt - loansBeforeCall, LOANS_ON_STACK) < 0
        || Integer.compareUnsigned(loans - entry.lentAt, LOANS_ON_STACK) <= 0;
  }

  /** The time to make room, since the bolt has no value in a local variable. */
  void betweenTuples() {
    loansBeforeCall = loans;
    if (bytes > limit || hasMadeRoomInCall) {
      boolean held = lock.lock();
      try {
        makeRoom(false);
      } finally {
        lock.unlock(held);
      }
    }
  }

  /** For one call that fills the cache by itself. Under the lock. */
  void beforeGrowing() {
    if (bytes > limit + budget) {
      makeRoom(true);
    }
  }

  private void makeRoom(boolean isInCall) {
    hasMadeRoomInCall = isInCall;
    findHiddenChanges(Long.MAX_VALUE);
    if (bytes > 2 * budget) {
      snapshot.await();
    }
    if (snapshot.isTaken()) {
      boolean hasLoans = states.values().stream().anyMatch(ManagedState::hasMutableChanges);
      write(hasLoans ? search() : null, isInCall);
    }
    // The first pass spares what was used since the last.
    for (int pass = 0; pass < 2 && bytes > budget / 4 * 3; pass++) {
      states.values().forEach(state -> state.evictDownTo(budget / 2));
    }
    limit = Math.max(budget, bytes + bytes / 4);
  }
}
