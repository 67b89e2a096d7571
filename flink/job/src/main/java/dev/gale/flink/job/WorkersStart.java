package dev.gale.flink.job;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.flink.control.Messages;
import dev.gale.flink.rest.FlinkCalls;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The wait for the workers of a job that has just been submitted, on any kind of cluster. */
public final class WorkersStart {
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

  /** What a kind of cluster adds to the wait. */
  public interface Site {
    /** Empty while the job's coordinator does not answer. */
    Optional<Messages.Status> poll();

    ClusterException failureOf(Messages.Status status);

    /**
     * Passes the time between two polls, or throws once there is no point in waiting.
     *
     * @param isRestoring if so, the time counts towards no limit
     */
    void pause(Optional<Messages.Status> status, boolean isRestoring);
  }

  private WorkersStart() {}

  /**
   * Returns once all have started. The first failure ends the wait: no user code has run yet, so a
   * restart would only fail the same way. A restore takes as long as it takes, since a second one
   * would be no quicker.
   */
  public static void await(Deployment deployment, Site site) {
    try {
      pollUntilStarted(deployment, site);
    } catch (ClusterException e) {
      // A process that was suspended finds its time up, while the job may long be in use.
      if (Thread.currentThread().isInterrupted()
          || site.poll().filter(Messages.Status::hasStarted).isEmpty()) {
        throw e;
      }
    }
  }

  private static void pollUntilStarted(Deployment deployment, Site site) {
    Deadline nextLine = FlinkCalls.deadline(BETWEEN_LINES);
    for (var status = site.poll();
        status.filter(Messages.Status::hasStarted).isEmpty();
        status = site.poll()) {
      if (status.isPresent() && status.get().hasFailed()) {
        throw site.failureOf(status.get());
      }
      Optional<String> restore = status.flatMap(known -> restoreProgress(deployment, known));
      if (restore.isPresent() && nextLine.hasPassed()) {
        LoggerFactory.getLogger("dev.gale.console")
            .info("{}: {}", deployment.name(), restore.get());
        nextLine = FlinkCalls.deadline(BETWEEN_LINES);
      }
      site.pause(status, restore.isPresent());
    }
  }

  /** Empty unless the workers have their slots, and are reading the state that they start from. */
  public static Optional<String> restoreProgress(Deployment deployment, Messages.Status status) {
    Checkpointing checkpointing = deployment.checkpointing();
    if (checkpointing == null
        || checkpointing.restore() == null
        || !checkpointing.hasState()
        || status.hasStarted()
        || status.placedWorkers() < deployment.workers()) {
      return Optional.empty();
    }
    return Optional.of(
        "It is restoring its state from %s, and %d of %d workers are done."
            .formatted(
                checkpointing.restore().path(), status.readyWorkers(), deployment.workers()));
  }
}
