package dev.gale.flink.coordinator;

import dev.gale.bridge.ComponentError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The latest errors of each component. A crash that recurs is there once, with its latest time. */
final class RecentErrors {
  private static final int PER_COMPONENT = 10;

  private final Map<String, Deque<ComponentError>> byComponent = new HashMap<>();

  void add(ComponentError error) {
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

  /** The trace without Gale's own frames, which differ as a call is timed or not. */
  private static List<String> causes(ComponentError error) {
    return error
        .stackTrace()
        .lines()
        .filter(line -> !line.startsWith("\tat dev.gale.runtime.") && !line.startsWith("\t..."))
        .toList();
  }

  List<ComponentError> all() {
    return byComponent.values().stream().flatMap(Deque::stream).toList();
  }
}
