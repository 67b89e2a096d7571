package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.Control;
import dev.gale.control.WorkerReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/** Drains and saves a job that is to stop, and waits for its replacement's workers to open. */
final class Workers {

  /** As long as Storm's supervisor waits for a worker. */
  private static final Duration OPEN_LIMIT = Duration.ofMinutes(2);

  private Workers() {}

  /** Waits until a deactivated job has nothing pending or queued, but not past the deadline. */
  static void drain(Job job, Instant deadline) {
    Deadline.at(deadline, "the workers").await(() -> allReport(job, WorkerReport::isDrained));
  }

  /** The job acks and commits nothing from now on, as the savepoint would not hold it. */
  static String lastSavepoint(Job job) {
    job.control(Control.fromBytes(job.control()).withHandover(Control.Handover.SAVING).toBytes());
    return job.handoverSavepoint();
  }

  /** Throws {@link ClusterException} if a spout or bolt crashes before all have opened. */
  static void awaitOpening(Job job) {
    if (!Deadline.after(OPEN_LIMIT, "the workers").await(() -> haveOpened(job))) {
      throw new ClusterException(
          "its spouts and bolts did not all open in " + OPEN_LIMIT.toSeconds() + " s.", null);
    }
  }

  private static boolean haveOpened(Job job) {
    boolean haveOpened = allReport(job, WorkerReport::hasOpened);
    Optional<ComponentError> crash =
        job.errors().stream().filter(ComponentError::isCrash).findFirst();
    if (crash.isPresent()) {
      throw new ClusterException(
          "'%s' crashed: %s"
              .formatted(
                  crash.get().component(), crash.get().stackTrace().lines().findFirst().orElse("")),
          null);
    }
    return haveOpened;
  }

  private static boolean allReport(Job job, Predicate<WorkerReport> condition) {
    return job.reports().stream().map(WorkerReport::fromBytes).filter(condition).count()
        == job.deployment().workers();
  }
}
