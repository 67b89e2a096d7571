package dev.gale.runtime.state;

import org.jspecify.annotations.Nullable;

/** One key of a {@link ManagedState}. Under the task's lock. */
final class CacheEntry<K, V> {
  /** In place of a fingerprint. */
  static final long UNKNOWN = 0;

  /** What is known of the bolt's references to a mutable value. */
  enum Loan {
    /** It has not had the value since that was read from the store. */
    NONE,
    /** It may have one. The value stays in the cache, and each cut looks for changes. */
    WATCHED,
    /** A search has found none. */
    RELEASED
  }

  final K key;

  /** Null once deleted, until the store knows, and once evicted. */
  @Nullable V value;

  /** Of the stored form of a mutable value. */
  long fingerprint = UNKNOWN;

  Loan loan = Loan.NONE;

  /** The task's count of loans when the bolt last got or put it. */
  int lentAt;

  int bytes;
  boolean isChanged;
  boolean isMutable;
  boolean isRecent;

  /** Stays watched, whatever a search finds. */
  boolean isPinned;

  CacheEntry(K key) {
    this.key = key;
  }
}
