package dev.gale.simulator;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Counts what happens by its kind, and tells a listener of each thing if there is one. */
final class Trace {
  private final LongSupplier clock;
  private final Map<String, Long> counts;
  private final Consumer<String> listener;

  Trace(LongSupplier clock, Map<String, Long> counts, Consumer<String> listener) {
    this.clock = clock;
    this.counts = counts;
    this.listener = listener;
  }

  void note(String kind, Object... details) {
    counts.merge(kind, 1L, Long::sum);
    if (listener != null) {
      // An array's name differs from run to run.
      String text = Arrays.toString(details).replaceAll("\\[B@\\w+", "bytes");
      listener.accept("%,14d ns  %s %s".formatted(clock.getAsLong(), kind, text));
    }
  }
}
