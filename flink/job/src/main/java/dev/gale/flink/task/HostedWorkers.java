package dev.gale.flink.task;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/** This JVM's workers, so that a restarted task finds the one that waits for it. Thread-safe. */
final class HostedWorkers {
  private static final long HOSTED = Long.MAX_VALUE;

  /** The turn at which each began to wait. One that is missing is closed when its tasks end. */
  private static final Map<HostedWorker, Long> LASTING = new HashMap<>();

  private static long turns;

  private HostedWorkers() {}

  /** Lets a worker outlive its tasks. */
  static synchronized void add(HostedWorker hosted) {
    LASTING.put(hosted, HOSTED);
  }

  /** Has a hosted worker end with its tasks. */
  static synchronized void remove(HostedWorker hosted) {
    LASTING.remove(hosted);
  }

  /** Takes the waiting worker with this index, or else another of the job's if any will do. */
  static synchronized @Nullable HostedWorker claim(JobID job, int index, boolean takesAny) {
    Optional<HostedWorker> found =
        waiting(job, HOSTED).stream()
            .filter(hosted -> takesAny || hosted.index == index)
            .min(Comparator.comparing(hosted -> hosted.index != index));
    found.ifPresent(HostedWorkers::add);
    return found.orElse(null);
  }

  /** The worker's tasks are ending. */
  static void leave(HostedWorker hosted) {
    if (!isLasting(hosted) || !hosted.detach() || !putToWait(hosted)) {
      close(hosted);
    }
  }

  private static synchronized boolean isLasting(HostedWorker hosted) {
    return LASTING.containsKey(hosted);
  }

  private static synchronized boolean putToWait(HostedWorker hosted) {
    return LASTING.replace(hosted, turns++) != null;
  }

  static void close(HostedWorker hosted) {
    remove(hosted);
    hosted.close();
  }

  static synchronized long turn() {
    return turns;
  }

  /** The job runs again, so those that have waited since before then were replaced elsewhere. */
  static void closeWaiting(JobID job, long beforeTurn) {
    List<HostedWorker> unclaimed;
    synchronized (HostedWorkers.class) {
      unclaimed = waiting(job, beforeTurn);
      unclaimed.forEach(LASTING::remove);
    }
    unclaimed.forEach(HostedWorker::close);
  }

  /** The job has no slot here any more. */
  static void evict(JobID job) {
    synchronized (HostedWorkers.class) {
      LASTING
          .entrySet()
          .removeIf(entry -> entry.getKey().job.equals(job) && entry.getValue() == HOSTED);
    }
    closeWaiting(job, HOSTED);
  }

  private static List<HostedWorker> waiting(JobID job, long beforeTurn) {
    return LASTING.entrySet().stream()
        .filter(entry -> entry.getKey().job.equals(job) && entry.getValue() < beforeTurn)
        .map(Map.Entry::getKey)
        .toList();
  }
}
