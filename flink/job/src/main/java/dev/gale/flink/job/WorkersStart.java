package dev.gale.flink.job;

import dev.gale.bridge.ClusterException;
import dev.gale.flink.control.Messages;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The wait for the workers of a job that has just been submitted, on any kind of cluster. */
public final class WorkersStart {
  /** Passes the time between two polls, or throws once there is no point in waiting. */
  public interface Pause<E extends Exception> {
    void run(boolean hasCoordinatorAnswered) throws E;
  }

  private WorkersStart() {}

  /**
   * Returns once all have started. The first failure ends the wait: no user code has run yet, so a
   * restart would only fail the same way.
   *
   * @param poll empty while the job's coordinator does not answer
   */
  public static <E extends Exception> void await(
      Supplier<Optional<Messages.Status>> poll,
      Function<Messages.Status, ClusterException> failure,
      Pause<E> pause)
      throws E {
    Optional<Messages.Status> status = poll.get();
    while (status.filter(Messages.Status::hasStarted).isEmpty()) {
      if (status.isPresent() && status.get().hasFailed()) {
        throw failure.apply(status.get());
      }
      pause.run(status.isPresent());
      status = poll.get();
    }
  }
}
