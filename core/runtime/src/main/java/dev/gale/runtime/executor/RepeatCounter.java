package dev.gale.runtime.executor;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.shade.com.google.common.cache.Cache;
import org.apache.storm.shade.com.google.common.cache.CacheBuilder;

/** Counts how often each thing has happened, and forgets it after a quiet while. Thread-safe. */
final class RepeatCounter {
  private static final Duration MEMORY = Duration.ofMinutes(10);
  private static final int MAX_KINDS = 1000;

  private final Cache<String, AtomicLong> counts =
      CacheBuilder.newBuilder()
          .expireAfterAccess(MEMORY.toSeconds(), TimeUnit.SECONDS)
          .maximumSize(MAX_KINDS)
          .build();

  /** Returns 1 the first time. */
  long count(String kind) {
    return counts.asMap().computeIfAbsent(kind, unused -> new AtomicLong()).incrementAndGet();
  }
}
