package dev.gale.runtime.executor;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.WorkerHost;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator what went wrong in a worker. Thread-safe. */
public final class Incidents {
  private static final Logger LOG = LoggerFactory.getLogger(Incidents.class);

  /** What {@code gale} also shows on the console. */
  private static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  /** All of a topology's errors travel in one message of Flink's, which has a size limit. */
  private static final int MAX_TRACE_CHARS = 16_384;

  private static final int MAX_SUMMARY_CHARS = 500;

  private final String topology;
  private final WorkerHost host;
  private final String hostName;
  private final int port;
  private final AtomicBoolean hasGivenUp = new AtomicBoolean();

  public Incidents(String topology, WorkerHost host, String hostName, int port) {
    this.topology = topology;
    this.host = host;
    this.hostName = hostName;
    this.port = port;
  }

  /** An error that user code reported, and carried on after. */
  void reported(String component, Throwable error, boolean isKept) {
    LOG.error("{}: {} reported an error", topology, component, error);
    if (isKept) {
      store(component, error, false);
    }
  }

  /** An executor restarts. Only a crash that is news reaches the console. */
  void crashed(String component, String executor, Throwable error, boolean isNews) {
    (isNews ? CONSOLE : LOG)
        .warn("{}: {} crashed and restarts: {}", topology, executor, summary(error), error);
    store(component, error, true);
  }

  /** Has Flink restart the topology. */
  public void giveUp(String component, Throwable error) {
    if (hasGivenUp.compareAndSet(false, true)) {
      CONSOLE.warn("{}: restarting, because of {}: {}", topology, component, summary(error), error);
      store(component, error, true);
      host.failOver(error);
    }
  }

  private void store(String component, Throwable error, boolean isCrash) {
    String trace =
        StringUtils.abbreviateMiddle(
            Throwables.getStackTraceAsString(error), "\n\t...\n", MAX_TRACE_CHARS);
    host.reportError(
        new ComponentError(component, trace, System.currentTimeMillis(), hostName, port, isCrash));
  }

  private static String summary(Throwable error) {
    return StringUtils.abbreviate(
        (error.getMessage() == null && error.getCause() != null ? error.getCause() : error)
            .toString()
            .lines()
            .findFirst()
            .orElse(""),
        MAX_SUMMARY_CHARS);
  }
}
