package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import dev.gale.runtime.transport.ValueSizes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.apache.storm.state.KeyValueState;
import org.jspecify.annotations.Nullable;

/**
 * A bolt's map: objects on the heap, as in Storm's default state, in front of a table in the store.
 * Changes are serialized once, at the next cut or when the cache is full. Thread-safe.
 */
final class ManagedState<K, V> implements KeyValueState<K, V> {
  private static final int ENTRY_BYTES = 128;

  /** How much larger an object is than its serialized form, roughly. */
  private static final int HEAP_FACTOR = 3;

  private static final int WRITE_BATCH_BYTES = 1 << 20;
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Long.class,
          Integer.class,
          Double.class,
          Float.class,
          Boolean.class,
          Short.class,
          Byte.class,
          Character.class,
          BigInteger.class,
          BigDecimal.class);

  private static final class Cached<K, V> {
    final K key;

    /** Null once deleted, until the store knows. */
    @Nullable V value;

    int bytes;
    boolean isChanged;
    boolean isMutable;
    boolean isRecent;
    boolean isPinned;

    Cached(K key) {
      this.key = key;
    }
  }

  private final TaskState task;
  private final StateStore.Table table;
  private final Map<K, Cached<K, V>> cache = new HashMap<>();
  private final List<Cached<K, V>> changed = new ArrayList<>();
  private final List<Cached<K, V>> pinned = new ArrayList<>();

  /** Whether the cache has every key, so that a miss need not ask the store. */
  private boolean isWhole;

  private int typicalBytes = ENTRY_BYTES;

  /** Under the task's lock. */
  @SuppressWarnings("unchecked") // The bolt's types are its own affair.
  ManagedState(TaskState task, StateStore.Table table) {
    this.task = task;
    this.table = table;
    List<Map.Entry<byte[], byte @Nullable []>> moves = new ArrayList<>();
    Iterator<Map.Entry<byte[], byte[]>> stored = table.scan();
    while (task.bytes < task.budget / 2 && stored.hasNext()) {
      Map.Entry<byte[], byte[]> entry = stored.next();
      K key = (K) task.codec.readKey(entry.getKey());
      load(key, entry.getKey(), entry.getValue());
      byte[] keyToday = task.codec.writeKey(key);
      if (!Arrays.equals(keyToday, entry.getKey())) { // Its class has changed, or a set's order.
        moves.add(new AbstractMap.SimpleEntry<>(entry.getKey(), null));
        moves.add(Map.entry(keyToday, entry.getValue()));
      }
    }
    isWhole = !stored.hasNext();
    table.write(moves);
  }

  @Override
  public void put(K key, V value) {
    Objects.requireNonNull(value, "A state's values cannot be null");
    boolean held = task.lock.lock();
    try {
      Cached<K, V> entry = cache.get(key);
      if (entry == null) {
        task.beforeGrowing();
        entry = add(Objects.requireNonNull(key, "A state's keys cannot be null"), estimate(value));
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
      Cached<K, V> entry = find(key);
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
      Cached<K, V> entry = find(key);
      if (entry == null) {
        return null;
      }
      V old = entry.value;
      entry.value = null;
      markChanged(entry);
      return old;
    } finally {
      task.lock.unlock(held);
    }
  }

  /** On Storm a bolt may change a value in place, with no {@code put}. */
  private @Nullable V handOut(Cached<K, V> entry) {
    entry.isRecent = true;
    if (task.isPinning) {
      pin(entry);
    }
    if (entry.isMutable) {
      markChanged(entry);
    }
    return entry.value;
  }

  private void markChanged(Cached<K, V> entry) {
    if (!entry.isChanged) {
      entry.isChanged = true;
      changed.add(entry);
    }
  }

  private void pin(Cached<K, V> entry) {
    if (!entry.isPinned
        && entry.value != null
        && isMutable(entry.value)
        && task.pinnedBytes <= task.budget / 2) {
      task.pinnedBytes += entry.bytes;
      entry.isPinned = true;
      pinned.add(entry);
    }
  }

  private @Nullable Cached<K, V> find(K key) {
    Cached<K, V> entry = cache.get(key);
    return entry != null || isWhole ? entry : fetch(key);
  }

  private @Nullable Cached<K, V> fetch(K key) {
    byte[] storedKey = task.codec.writeKey(key);
    byte[] stored = table.get(storedKey);
    if (stored == null) {
      return null;
    }
    task.beforeGrowing();
    return load(key, storedKey, stored);
  }

  @SuppressWarnings("unchecked") // The bolt's types are its own affair.
  private Cached<K, V> load(K key, byte[] storedKey, byte[] stored) {
    V value = (V) task.codec.readValue(stored);
    Cached<K, V> entry = add(key, sizeOf(storedKey, stored));
    entry.value = value;
    entry.isMutable = isMutable(value);
    return entry;
  }

  private Cached<K, V> add(K key, int bytes) {
    Cached<K, V> entry = new Cached<>(key);
    entry.bytes = bytes;
    task.bytes += bytes;
    cache.put(key, entry);
    return entry;
  }

  private int estimate(V value) {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(typicalBytes, ValueSizes.ofPlain(value)));
  }

  private static int sizeOf(byte[] key, byte[] value) {
    return (int)
        Math.min(Integer.MAX_VALUE, ENTRY_BYTES + HEAP_FACTOR * ((long) key.length + value.length));
  }

  private static boolean isMutable(Object value) {
    return !IMMUTABLE.contains(value.getClass());
  }

  /** Under the task's lock. */
  void write() {
    pinned.forEach(this::markChanged);
    List<Map.Entry<byte[], byte @Nullable []>> batch = new ArrayList<>();
    long batchBytes = 0;
    long allBytes = 0;
    for (Cached<K, V> entry : changed) {
      byte[] key = task.codec.writeKey(entry.key);
      byte[] value = entry.value == null ? null : task.codec.writeValue(entry.value);
      batch.add(new AbstractMap.SimpleEntry<>(key, value));
      int size = value == null ? ENTRY_BYTES : sizeOf(key, value);
      task.bytes += size - entry.bytes;
      entry.bytes = size;
      entry.isChanged = false;
      entry.isMutable = entry.value != null && isMutable(entry.value);
      if (value == null && !entry.isPinned) {
        cache.remove(entry.key);
        task.bytes -= size;
      }
      allBytes += size;
      batchBytes += size;
      if (batchBytes > WRITE_BATCH_BYTES) {
        table.write(batch);
        batch.clear();
        batchBytes = 0;
      }
    }
    if (!changed.isEmpty()) {
      table.write(batch);
      typicalBytes = (int) (allBytes / changed.size());
      changed.clear();
    }
  }

  /** Under the task's lock. An entry that was used lately is passed over once. */
  void evictDownTo(long target) {
    for (Iterator<Cached<K, V>> entries = cache.values().iterator();
        entries.hasNext() && task.bytes > target; ) {
      Cached<K, V> entry = entries.next();
      if (entry.isRecent) {
        entry.isRecent = false;
      } else if (!entry.isChanged && !entry.isPinned) {
        entries.remove();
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
          Cached<K, V> entry = find(keys.next());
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
