package dev.gale.flink.coordinator;

import dev.gale.bridge.ComponentError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The latest errors of each component. A crash that recurs is there once, with its latest time.
 * Thread-safe.
 */
final class RecentErrors {
  private static final int PER_COMPONENT = 10;

  private final Map<String, Deque<ComponentError>> byComponent = new HashMap<>();

  synchronized void add(ComponentError error) {
    Deque<ComponentError> latest =
        byComponent.computeIfAbsent(error.component(), component -> new ArrayDeque<>());
    if (error.isCrash()) {
      latest.removeIf(earlier -> earlier.isCrash() && causes(earlier).equals(causes(error)));
    }
    latest.addFirst(error);
    if (latest.size() > PER_COMPONENT) {
      latest.removeLast();
    }
  }

  /** For trouble that lasts, which must neither look old nor push out the other errors. */
  synchronized void renew(ComponentError earlier, ComponentError error) {
    byComponent.values().forEach(latest -> latest.remove(earlier));
    add(error);
  }

  /** The trace without Gale's own frames, which differ as a call is timed or not. */
  private static List<String> causes(ComponentError error) {
    return error
        .stackTrace()
        .lines()
        .filter(line -> !line.startsWith("\tat dev.gale.runtime.") && !line.startsWith("\t..."))
        .toList();
  }

  synchronized List<ComponentError> all() {
    return byComponent.values().stream().flatMap(Deque::stream).toList();
  }
}
