package dev.gale.flink.coordinator;

import dev.gale.flink.control.Messages;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Says which worker each subtask runs. Flink may restart a subtask in any of the job's slots, and a
 * worker that has outlived its tasks must go on in the process that it is in.
 */
final class WorkerAssignment {
  /** Stands for a new worker, until it has said its id. */
  private static final String UNNAMED = "";

  private final int workers;
  private final Map<Integer, Messages.Arrived> arrivals = new HashMap<>();
  private final Map<Integer, Integer> workerBySubtask = new HashMap<>();

  /** A worker that was once replaced has missed too much to come back. */
  private final Map<Integer, String> latestIdByWorker = new HashMap<>();

  WorkerAssignment(int workers) {
    this.workers = workers;
  }

  void arrive(int subtask, Messages.Arrived arrival) {
    arrivals.put(subtask, arrival);
  }

  void leave(int subtask) {
    arrivals.remove(subtask);
  }

  void name(int subtask, String id) {
    latestIdByWorker.put(workerAt(subtask), id);
  }

  int workerAt(int subtask) {
    return workerBySubtask.getOrDefault(subtask, subtask);
  }

  /** What to tell each subtask, once all have arrived; until then, and afterwards, nothing. */
  Map<Integer, Messages.Assigned> assign() {
    if (arrivals.size() < workers) {
      return Map.of();
    }
    Map<Integer, Integer> subtaskByWorker = new TreeMap<>();
    arrivals.forEach(
        (subtask, arrival) -> {
          if (!arrival.equals(Messages.Arrived.EMPTY)
              && latestIdByWorker
                  .getOrDefault(arrival.worker(), arrival.id())
                  .equals(arrival.id())) {
            subtaskByWorker.putIfAbsent(arrival.worker(), subtask);
          }
        });
    arrivals.clear();
    Set<Integer> keeping = Set.copyOf(subtaskByWorker.values());
    Iterator<Integer> free =
        IntStream.range(0, workers).filter(s -> !keeping.contains(s)).iterator();
    for (int worker = 0; worker < workers; worker++) {
      if (!subtaskByWorker.containsKey(worker)) {
        subtaskByWorker.put(worker, free.next());
        latestIdByWorker.put(worker, UNNAMED);
      }
    }
    List<Integer> order = List.copyOf(subtaskByWorker.values());
    Map<Integer, Messages.Assigned> assigned = new HashMap<>();
    subtaskByWorker.forEach(
        (worker, subtask) -> {
          workerBySubtask.put(subtask, worker);
          assigned.put(subtask, new Messages.Assigned(order, keeping.contains(subtask)));
        });
    return assigned;
  }
}
