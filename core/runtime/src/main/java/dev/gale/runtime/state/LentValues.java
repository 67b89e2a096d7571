package dev.gale.runtime.state;

import dev.gale.runtime.state.CacheEntry.Loan;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mutable values of one state that the bolt has had. As on Storm, it may keep them and change
 * them at any time, so each is watched until a search finds that the bolt has let go of it. The
 * search cannot see every reference. So released values are compared with the store too, in turns,
 * and after their eviction by weak references. Under the task's lock.
 */
final class LentValues<K, V> {
  /** What a released value is looked at through. */
  private static final class Released<K, V> {
    final CacheEntry<K, V> entry;

    /** Null while the entry is in the cache. */
    @Nullable WeakReference<V> evicted;

    Released(CacheEntry<K, V> entry) {
      this.entry = entry;
    }

    @Nullable V value() {
      return evicted == null ? entry.value : evicted.get();
    }
  }

  private final StateCodec codec;
  private final long maxEvicted;
  private List<CacheEntry<K, V>> watched = new ArrayList<>();

  /** The one that was compared longest ago is first. */
  private final Map<K, Released<K, V>> released = new LinkedHashMap<>();

  private long evictedCount;

  /** Negative after a large value, so that those are compared rarely. */
  private long bytesToCompare;

  LentValues(StateCodec codec, long maxEvicted) {
    this.codec = codec;
    this.maxEvicted = maxEvicted;
  }

  /** Each must be given a loan again. */
  List<CacheEntry<K, V>> takeWatched() {
    List<CacheEntry<K, V>> taken = watched;
    watched = new ArrayList<>();
    return taken;
  }

  /** The size of the watched values that the bolt has not asked for since they were written. */
  long idleBytes() {
    return watched.stream().filter(entry -> !entry.isChanged).mapToLong(entry -> entry.bytes).sum();
  }

  boolean isWatching() {
    return !watched.isEmpty();
  }

  /** For an entry that has just been written. */
  void setLoan(CacheEntry<K, V> entry, Loan loan) {
    if (entry.loan == Loan.RELEASED) {
      released.remove(entry.key);
    }
    entry.loan = loan;
    if (loan == Loan.WATCHED) {
      watched.add(entry);
    } else if (loan == Loan.RELEASED) {
      released.put(entry.key, new Released<>(entry));
    }
  }

  /** For an entry that has left the cache. */
  void evicted(CacheEntry<K, V> entry) {
    Released<K, V> known = entry.loan == Loan.RELEASED ? released.get(entry.key) : null;
    if (known != null && evictedCount < maxEvicted) {
      known.evicted = new WeakReference<>(entry.value);
      entry.value = null;
      evictedCount++;
    } else if (known != null) {
      released.remove(entry.key);
    }
  }

  /** For a key that is not in the cache: its entry, if the evicted value is still on the heap. */
  @Nullable CacheEntry<K, V> takeEvicted(K key) {
    Released<K, V> known = evictedCount == 0 ? null : released.remove(key);
    if (known == null) {
      return null;
    }
    evictedCount--;
    known.entry.value = known.value();
    known.entry.loan = Loan.NONE;
    return known.entry.value == null ? null : known.entry;
  }

  /** Compares about so many bytes of released values, and returns those that have changed. */
  Map<K, V> findChanged(long bytes) {
    bytesToCompare = Math.min(bytesToCompare, 0) + bytes;
    // All are held first, as comparing makes garbage, and a collection could take their changes.
    List<Map.Entry<Released<K, V>, V>> turn = new ArrayList<>();
    for (Iterator<Released<K, V>> all = released.values().iterator();
        all.hasNext() && bytesToCompare > 0; ) {
      Released<K, V> next = all.next();
      V value = next.value();
      if (value != null && !next.entry.isChanged) {
        turn.add(Map.entry(next, value));
        bytesToCompare -= next.entry.bytes;
      } else if (value == null && next.evicted != null) {
        all.remove();
        evictedCount--;
      }
    }
    boolean hasComparedAll = bytesToCompare > 0;
    Map<K, V> changed = new LinkedHashMap<>();
    for (Map.Entry<Released<K, V>, V> next : turn) {
      CacheEntry<K, V> entry = next.getKey().entry;
      if (StateCodec.fingerprintOf(codec.writeValue(next.getValue())) != entry.fingerprint) {
        changed.put(entry.key, next.getValue());
      }
      if (!hasComparedAll) {
        released.remove(entry.key);
        released.put(entry.key, next.getKey());
      }
    }
    return changed;
  }
}
