package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.control.WorkerReport;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;

/** Drains and saves a job that is to stop, and waits for its replacement's workers to open. */
final class Workers {

  /** As long as Storm's supervisor waits for a worker. */
  private static final Duration OPEN_LIMIT = Duration.ofMinutes(2);

  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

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
    awaitOpening(job, InstantSource.system());
  }

  /** A bolt may go through all its state as it opens, so the limit is on the time without that. */
  static void awaitOpening(Job job, InstantSource clock) {
    Deadline pace = Deadline.after(OPEN_LIMIT, "the workers");
    Instant advancedAt = clock.instant();
    Instant shownAt = advancedAt;
    for (long scanned = 0; !haveOpened(job); pace.pause()) {
      long before = scanned;
      scanned = job.scannedEntries();
      Instant now = clock.instant();
      if (scanned != before) {
        advancedAt = now;
        if (now.isAfter(shownAt.plus(BETWEEN_LINES))) {
          Console.LOG.info(
              "{}: Its bolts have read {} entries of their state.",
              job.deployment().name(),
              scanned);
          shownAt = now;
        }
      } else if (now.isAfter(advancedAt.plus(OPEN_LIMIT))) {
        throw new ClusterException(
            "its spouts and bolts did not all open in " + OPEN_LIMIT.toSeconds() + " s.", null);
      }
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
