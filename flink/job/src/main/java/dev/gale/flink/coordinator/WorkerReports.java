package dev.gale.flink.coordinator;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The latest report of each worker, and the wait for new ones. */
final class WorkerReports {
  private final Map<Integer, byte[]> byWorker = new HashMap<>();
  private final Set<Integer> awaitedSubtasks = new HashSet<>();
  private CompletableFuture<Void> renewal = CompletableFuture.completedFuture(null);

  List<byte[]> latest() {
    return List.copyOf(byWorker.values());
  }

  /** The subtasks to ask: those that owe no report yet, so that requests do not pile up. */
  List<Integer> expectFrom(Collection<Integer> subtasks) {
    if (renewal.isDone()) {
      renewal = new CompletableFuture<>();
    }
    return subtasks.stream().filter(awaitedSubtasks::add).toList();
  }

  /** Completes, on the coordinator's thread, once no report is expected any more. */
  CompletableFuture<Void> renewal() {
    return renewal;
  }

  void add(int subtask, int worker, byte[] report) {
    byWorker.put(worker, report);
    expectNothingFrom(subtask);
  }

  void expectNothingFrom(int subtask) {
    if (awaitedSubtasks.remove(subtask) && awaitedSubtasks.isEmpty()) {
      renewal.complete(null);
    }
  }
}
