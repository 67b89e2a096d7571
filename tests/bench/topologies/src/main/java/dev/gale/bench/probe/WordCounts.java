package dev.gale.bench.probe;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts that one thread writes, and the probe reads. */
public final class WordCounts {
  private final Map<String, AtomicLong> counts = new ConcurrentHashMap<>();

  public void add(String word) {
    AtomicLong count = counts.get(word);
    if (count == null) {
      counts.put(word, new AtomicLong(1));
    } else {
      count.setOpaque(count.getPlain() + 1);
    }
  }

  public TaskReport report() {
    Map<String, Long> copy = new HashMap<>();
    counts.forEach((word, count) -> copy.put(word, count.get()));
    return new TaskReport.Words(copy);
  }
}
