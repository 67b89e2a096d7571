package dev.gale.application;

import dev.gale.bridge.ClusterException;
import dev.gale.flink.rest.Causes;
import java.util.concurrent.Callable;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Words the failures of Flink, Hadoop and Kubernetes for the user. */
public final class Failures {
  private Failures() {}

  /**
   * Runs a step with Flink's class loader as the context, where these libraries look for their
   * plug-ins. The caller's context may be a topology's.
   *
   * @param failure the start of the message, to which the cause is added
   */
  public static <T> T attempt(String failure, Callable<T> step) {
    try (var unused = TemporaryClassLoaderContext.of(Failures.class.getClassLoader())) {
      return step.call();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException(failure + ": interrupted", e);
    } catch (Exception e) {
      throw ExceptionUtils.findThrowable(e, ClusterException.class)
          .orElseGet(() -> new ClusterException(failure + ": " + Causes.rootOf(e), e));
    }
  }
}
