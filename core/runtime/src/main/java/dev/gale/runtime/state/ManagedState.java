package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import dev.gale.runtime.state.CacheEntry.Loan;
import dev.gale.runtime.transport.ValueSizes;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.windowing.persistence.WindowState.WindowPartition;
import org.jspecify.annotations.Nullable;

/**
 * A bolt's map: objects on the heap, as in Storm's default state, in front of a table in the store.
 * Changes are serialized once, at the next cut or when the cache is full. Thread-safe.
 */
final class ManagedState<K, V> implements KeyValueState<K, V> {
  private static final int ENTRY_BYTES = 128;

  /** How much larger an object is than its serialized form, roughly. */
  private static final int HEAP_FACTOR = 3;

  private final TaskState task;
  private final StateStore.Table table;
  private final Map<K, CacheEntry<K, V>> cache = new HashMap<>();
  private final List<CacheEntry<K, V>> changed = new ArrayList<>();
  private final LentValues<K, V> lent;

  /** Whether the cache has every key, so that a miss need not ask the store. */
  private boolean isWhole;

  private int typicalBytes = ENTRY_BYTES;

  /** Under the task's lock. */
  @SuppressWarnings("unchecked") // The bolt's types are its own affair.
  ManagedState(TaskState task, StateStore.Table table, LentValues<K, V> lent) {
    this.task = task;
    this.table = table;
    this.lent = lent;
    Iterator<Map.Entry<byte[], byte[]>> stored = table.scan();
    while (task.bytes < task.budget / 2 && stored.hasNext()) {
      Map.Entry<byte[], byte[]> entry = stored.next();
      load((K) task.codec.readKey(entry.getKey()), entry.getKey(), entry.getValue());
    }
    isWhole = !stored.hasNext();
  }

  @Override
  public void put(K key, V value) {
    Objects.requireNonNull(value, "A state's values cannot be null");
    boolean held = task.lock.lock();
    try {
      CacheEntry<K, V> entry = cache.get(key);
      if (entry == null) {
        lent.takeEvicted(Objects.requireNonNull(key, "A state's keys cannot be null"));
        task.beforeGrowing();
        entry = add(key, estimate(value));
        entry.lentAt = task.loans++;
      } else if (entry.isMutable) {
        entry.lentAt = task.loans++;
      }
      entry.value = value;
      markChanged(entry);
      if (task.isPinning) {
        pin(entry);
      }
    } finally {
      task.lock.unlock(held);
    }
  }

  @Override
  public @Nullable V get(K key) {
    boolean held = task.lock.lock();
    try {
      CacheEntry<K, V> entry = find(key);
      return entry == null ? null : handOut(entry);
    } finally {
      task.lock.unlock(held);
    }
  }

  @Override
  public V get(K key, V defaultValue) {
    V value = get(key);
    return value != null ? value : defaultValue;
  }

  @Override
  public @Nullable V delete(K key) {
    boolean held = task.lock.lock();
    try {
      CacheEntry<K, V> entry = find(key);
      if (entry == null) {
        return null;
      }
      V old = entry.value;
      entry.value = null;
      unpin(entry);
      markChanged(entry);
      return old;
    } finally {
      task.lock.unlock(held);
    }
  }

  /** On Storm a bolt may change a value in place, with no {@code put}. */
  private @Nullable V handOut(CacheEntry<K, V> entry) {
    entry.isRecent = true;
    if (task.isPinning) {
      pin(entry);
    }
    if (entry.isMutable) {
      entry.lentAt = task.loans++;
      markChanged(entry);
    }
    return entry.value;
  }

  private void markChanged(CacheEntry<K, V> entry) {
    if (!entry.isChanged) {
      entry.isChanged = true;
      changed.add(entry);
    }
  }

  private void pin(CacheEntry<K, V> entry) {
    if (!entry.isPinned
        && entry.value != null
        && !Immutables.include(entry.value)
        && task.pinnedBytes <= task.budget / 2) {
      task.pinnedBytes += entry.bytes;
      entry.isPinned = true;
    }
  }

  private void unpin(CacheEntry<K, V> entry) {
    if (entry.isPinned) {
      task.pinnedBytes -= entry.bytes;
      entry.isPinned = false;
    }
  }

  private @Nullable CacheEntry<K, V> find(K key) {
    CacheEntry<K, V> entry = cache.get(key);
    return entry != null || isWhole ? entry : fetch(key);
  }

  private @Nullable CacheEntry<K, V> fetch(K key) {
    CacheEntry<K, V> evicted = lent.takeEvicted(key);
    if (evicted != null) {
      task.beforeGrowing();
      return add(evicted);
    }
    byte[] storedKey = task.codec.writeKey(key);
    byte[] stored = table.get(storedKey);
    if (stored == null) {
      return null;
    }
    task.beforeGrowing();
    return load(key, storedKey, stored);
  }

  @SuppressWarnings("unchecked") // The bolt's types are its own affair.
  private CacheEntry<K, V> load(K key, byte[] storedKey, byte[] stored) {
    V value = (V) task.codec.readValue(stored);
    CacheEntry<K, V> entry = add(key, sizeOf(storedKey, stored));
    entry.value = value;
    entry.isMutable = !Immutables.include(value);
    entry.fingerprint = entry.isMutable ? StateCodec.fingerprintOf(stored) : CacheEntry.UNKNOWN;
    return entry;
  }

  private CacheEntry<K, V> add(K key, int bytes) {
    CacheEntry<K, V> entry = new CacheEntry<>(key);
    entry.bytes = bytes;
    return add(entry);
  }

  private CacheEntry<K, V> add(CacheEntry<K, V> entry) {
    task.bytes += entry.bytes;
    cache.put(entry.key, entry);
    return entry;
  }

  private int estimate(V value) {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(typicalBytes, ValueSizes.ofPlain(value)));
  }

  private static int sizeOf(byte[] key, byte[] value) {
    return (int)
        Math.min(Integer.MAX_VALUE, ENTRY_BYTES + HEAP_FACTOR * ((long) key.length + value.length));
  }

  /** Under the task's lock. See {@link LentValues#idleBytes}. */
  long idleBytes() {
    return lent.idleBytes();
  }

  /** Under the task's lock. Whether a write would find any mutable value. */
  boolean hasMutableChanges() {
    return lent.isWatching()
        || changed.stream().anyMatch(e -> e.value != null && !Immutables.include(e.value));
  }

  /** Under the task's lock. Returns whether a released value has changed, among so many bytes. */
  boolean findHiddenChanges(long amongBytes) {
    Map<K, V> found = lent.findChanged(amongBytes);
    for (K key : found.keySet()) {
      CacheEntry<K, V> entry = cache.get(key);
      if (entry == null) {
        entry = add(Objects.requireNonNull(lent.takeEvicted(key)));
      }
      markChanged(entry);
      pin(entry);
    }
    return !found.isEmpty();
  }

  /**
   * Under the task's lock.
   *
   * @param searchFor gives what the bolt can reach, or null if it may hold that entry's value
   *     anyway
   */
  void write(Function<CacheEntry<K, V>, @Nullable Reachable> searchFor) {
    lent.takeWatched().forEach(this::markChanged);
    WriteBatch batch = new WriteBatch(table);
    long allBytes = 0;
    for (CacheEntry<K, V> entry : changed) {
      V value = entry.value;
      entry.isChanged = false;
      entry.isMutable = value != null && !Immutables.include(value);
      if (value != null && entry.isMutable) {
        writeMutable(entry, value, entry.isPinned ? null : searchFor.apply(entry), batch);
      } else {
        lent.setLoan(entry, Loan.NONE);
        unpin(entry);
        entry.fingerprint = CacheEntry.UNKNOWN;
        store(entry, value == null ? null : task.codec.writeValue(value), batch);
      }
      allBytes += entry.bytes;
    }
    batch.flush();
    if (!changed.isEmpty()) {
      typicalBytes = (int) (allBytes / changed.size());
      changed.clear();
    }
  }

  private void writeMutable(
      CacheEntry<K, V> entry, V value, @Nullable Reachable reachable, WriteBatch batch) {
    byte[] stored;
    Loan loan;
    if (value instanceof WindowPartition) {
      // Storm puts each one that it has changed, and keeps many that it has not.
      stored = task.codec.writeValue(value);
      loan = Loan.NONE;
    } else if (reachable == null) {
      stored = task.codec.writeValue(value);
      loan = Loan.WATCHED;
    } else {
      List<Object> parts = new ArrayList<>();
      stored = task.codec.writeValue(value, parts);
      loan = parts.stream().anyMatch(reachable::claims) ? Loan.WATCHED : Loan.RELEASED;
    }
    lent.setLoan(entry, loan);
    long fingerprint = StateCodec.fingerprintOf(stored);
    if (fingerprint != entry.fingerprint) {
      entry.fingerprint = fingerprint;
      store(entry, stored, batch);
    }
  }

  private void store(CacheEntry<K, V> entry, byte @Nullable [] value, WriteBatch batch) {
    byte[] key = task.codec.writeKey(entry.key);
    batch.add(key, value);
    batch.flushIfFull();
    if (value == null) {
      cache.remove(entry.key);
      task.bytes -= entry.bytes;
    } else {
      int growth = sizeOf(key, value) - entry.bytes;
      entry.bytes += growth;
      task.bytes += growth;
      task.pinnedBytes += entry.isPinned ? growth : 0;
    }
  }

  /** Under the task's lock. An entry that was used lately is passed over once. */
  void evictDownTo(long target) {
    for (Iterator<CacheEntry<K, V>> entries = cache.values().iterator();
        entries.hasNext() && task.bytes > target; ) {
      CacheEntry<K, V> entry = entries.next();
      if (entry.isRecent) {
        entry.isRecent = false;
      } else if (!entry.isChanged && entry.loan != Loan.WATCHED) {
        entries.remove();
        unpin(entry);
        lent.evicted(entry);
        task.bytes -= entry.bytes;
        isWhole = false;
      }
    }
  }

  /** The cached keys, and then the rest. Like Storm's, it tolerates changes on the way. */
  @Override
  public Iterator<Map.Entry<K, V>> iterator() {
    boolean held = task.lock.lock();
    try {
      Set<K> cached = new HashSet<>(cache.keySet());
      Iterator<K> stored =
          isWhole
              ? Collections.emptyIterator()
              : Iterators.transform(table.scan(), entry -> keyOf(entry.getKey()));
      return new Entries(
          Iterators.concat(
              cached.iterator(), Iterators.filter(stored, key -> !cached.contains(key))));
    } finally {
      task.lock.unlock(held);
    }
  }

  @SuppressWarnings("unchecked") // The bolt's types are its own affair.
  private K keyOf(byte[] stored) {
    return (K) task.codec.readKey(stored);
  }

  private final class Entries implements Iterator<Map.Entry<K, V>> {
    private final Iterator<K> keys;
    private Map.@Nullable Entry<K, V> next;
    private @Nullable K last;

    Entries(Iterator<K> keys) {
      this.keys = keys;
    }

    @Override
    public boolean hasNext() {
      boolean held = task.lock.lock();
      try {
        while (next == null && keys.hasNext()) {
          CacheEntry<K, V> entry = find(keys.next());
          V value = entry == null ? null : handOut(entry);
          if (entry != null && value != null) {
            next = new WriteThrough(entry.key, value);
          }
        }
        return next != null;
      } finally {
        task.lock.unlock(held);
      }
    }

    @Override
    public Map.Entry<K, V> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Map.Entry<K, V> entry = Objects.requireNonNull(next);
      next = null;
      last = entry.getKey();
      return entry;
    }

    @Override
    public void remove() {
      if (last == null) {
        throw new IllegalStateException("next has not been called");
      }
      delete(last);
      last = null;
    }
  }

  private final class WriteThrough extends AbstractMap.SimpleEntry<K, V> {
    WriteThrough(K key, V value) {
      super(key, value);
    }

    @Override
    public V setValue(V value) {
      put(getKey(), value);
      return super.setValue(value);
    }
  }

  /** Cuts decide what a checkpoint holds, so this and the commits have nothing to do. */
  @Override
  public void prepareCommit(long txid) {}

  @Override
  public void commit(long txid) {}

  @Override
  public void commit() {}

  @Override
  public void rollback() {
    throw new IllegalStateException(
        "A bolt rolled its state back, so the topology restarts from its last checkpoint");
  }
}
