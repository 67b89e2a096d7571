package dev.gale.flink.task;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/** This JVM's workers, so that a restarted task finds the one that waits for it. Thread-safe. */
final class Residences {
  private static final long HOSTED = Long.MAX_VALUE;

  /** The turn at which each began to wait. One that is missing is closed when its tasks end. */
  private static final Map<Residence, Long> LASTING = new HashMap<>();

  private static long turns;

  private Residences() {}

  /** Lets a worker outlive its tasks. */
  static synchronized void add(Residence residence) {
    LASTING.put(residence, HOSTED);
  }

  /** Has a hosted worker end with its tasks. */
  static synchronized void remove(Residence residence) {
    LASTING.remove(residence);
  }

  /** Takes the waiting worker with this index, or else another of the job's if any will do. */
  static synchronized @Nullable Residence claim(JobID job, int index, boolean takesAny) {
    Optional<Residence> found =
        waiting(job, HOSTED).stream()
            .filter(residence -> takesAny || residence.index == index)
            .min(Comparator.comparing(residence -> residence.index != index));
    found.ifPresent(Residences::add);
    return found.orElse(null);
  }

  /** The worker's tasks are ending. */
  static void leave(Residence residence) {
    if (!isLasting(residence) || !residence.detach() || !putToWait(residence)) {
      close(residence);
    }
  }

  private static synchronized boolean isLasting(Residence residence) {
    return LASTING.containsKey(residence);
  }

  private static synchronized boolean putToWait(Residence residence) {
    return LASTING.replace(residence, turns++) != null;
  }

  static void close(Residence residence) {
    remove(residence);
    residence.close();
  }

  static synchronized long turn() {
    return turns;
  }

  /** The job runs again, so those that have waited since before then were replaced elsewhere. */
  static void closeWaiting(JobID job, long beforeTurn) {
    List<Residence> unclaimed;
    synchronized (Residences.class) {
      unclaimed = waiting(job, beforeTurn);
      unclaimed.forEach(LASTING::remove);
    }
    unclaimed.forEach(Residence::close);
  }

  /** The job has no slot here any more. */
  static void evict(JobID job) {
    synchronized (Residences.class) {
      LASTING
          .entrySet()
          .removeIf(entry -> entry.getKey().job.equals(job) && entry.getValue() == HOSTED);
    }
    closeWaiting(job, HOSTED);
  }

  private static List<Residence> waiting(JobID job, long beforeTurn) {
    return LASTING.entrySet().stream()
        .filter(entry -> entry.getKey().job.equals(job) && entry.getValue() < beforeTurn)
        .map(Map.Entry::getKey)
        .toList();
  }
}
