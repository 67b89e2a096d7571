package dev.gale.runtime.executor;

import dev.gale.plan.PlannedExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/**
 * What an emit throws once its collector's instance has ended. An error, so that {@code catch
 * (Exception e)} lets it pass.
 */
public final class Retired extends Error {
  Retired(PlannedExecutor executor) {
    super(executor + " has restarted or stopped since it gave out this collector");
  }

  /**
   * Whether a thread has died of this in a task of a pool. The pool replaces the thread, so whoever
   * started that has lost nothing, and need not restart for another's crash.
   */
  public static boolean hasEndedOnlyATask(Throwable error) {
    return error instanceof Retired
        && Stream.of(error.getStackTrace())
            .anyMatch(frame -> frame.getClassName().equals(ThreadPoolExecutor.class.getName()));
  }
}
