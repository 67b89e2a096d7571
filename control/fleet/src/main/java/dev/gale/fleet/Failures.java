package dev.gale.fleet;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import java.util.concurrent.Callable;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.com.google.common.base.Throwables;

/** Words what has gone wrong with one topology. */
public final class Failures {
  private Failures() {}

  public static String describe(Exception failure) {
    if (failure instanceof InvalidTopologyException invalid) {
      return invalid.get_msg();
    }
    return failure instanceof RefusedException || failure instanceof ClusterException
        ? String.valueOf(failure.getMessage())
        : Throwables.getRootCause(failure).toString();
  }

  /** {@code lead} says what could not be done, as in "Cannot list the topologies". */
  public static <T> T attempt(String lead, Callable<T> action) {
    try {
      return action.call();
    } catch (RefusedException | ClusterException worded) {
      throw worded;
    } catch (Exception e) {
      throw new ClusterException(lead + ": " + describe(e), e);
    }
  }
}
