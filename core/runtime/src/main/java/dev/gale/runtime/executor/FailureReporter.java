package dev.gale.runtime.executor;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.loader.UserThreads;
import dev.gale.secrets.ErrorMask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator what went wrong in a worker. Thread-safe. */
public final class FailureReporter {
  private static final Logger LOG = LoggerFactory.getLogger(FailureReporter.class);

  /** What {@code gale} also shows on the console. */
  private static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  /** All of a topology's errors travel in one message of Flink's, which has a size limit. */
  private static final int MAX_TRACE_CHARS = 16_384;

  private static final int MAX_SUMMARY_CHARS = 500;

  private final String topology;
  private final WorkerHost host;
  private final String hostName;
  private final int port;
  private final ErrorMask mask;
  private final RepeatCounter repeats = new RepeatCounter();
  private final AtomicBoolean isRollingBack = new AtomicBoolean();
  private final AtomicBoolean hasFailedOver = new AtomicBoolean();

  public FailureReporter(
      String topology, WorkerHost host, String hostName, int port, ErrorMask mask) {
    this.mask = mask;
    this.topology = topology;
    this.host = host;
    this.hostName = hostName;
    this.port = port;
  }

  /** An error that user code reported, and carried on after. */
  public void reported(String component, Throwable thrown, boolean isKept) {
    Throwable error = mask.on(thrown);
    LOG.error("{}: {} reported an error", topology, component, error);
    if (isKept) {
      store(component, error, false);
    }
  }

  /** An error on the way down, which there is nothing to restart for. */
  public void failedToStop(String what, Throwable error) {
    LOG.warn("{}: {}", topology, what, mask.on(error));
  }

  void crashed(String component, String executor, Throwable error) {
    announce(component, executor + " crashed and restarts", error);
  }

  /** Has Flink take the topology back to its last checkpoint. */
  void rollBack(String component, Throwable error) {
    if (isRollingBack.compareAndSet(false, true)) {
      announceRestart(component, error);
      host.rollBack(forFlink(error));
    }
  }

  public void rolledBack() {
    isRollingBack.set(false);
  }

  /** Whether {@link #failOver} also gets rid of all that user code has left in the JVM. */
  boolean canReplaceJvm() {
    return host.givesOwnJvm();
  }

  /** Has Flink replace this worker. */
  public void failOver(String component, Throwable error) {
    if (hasFailedOver.compareAndSet(false, true)) {
      announceRestart(component, error);
      host.failOver(forFlink(error));
    }
  }

  /** Flink logs it too. The type of these two errors decides what restarts. */
  private Throwable forFlink(Throwable error) {
    if (error instanceof ExceptionInInitializerError) {
      return new ExceptionInInitializerError(mask.on(error));
    }
    return error instanceof VirtualMachineError ? error : mask.on(error);
  }

  private void announceRestart(String component, Throwable error) {
    announce(component, "restarting, because of " + component, error);
  }

  /**
   * The console hears once of each place, and the log once of each message, then ever more rarely.
   */
  private void announce(String component, String event, Throwable thrown) {
    String site = component + " " + siteOf(thrown);
    Throwable error = mask.on(thrown);
    boolean isNewSite = repeats.count(site) == 1;
    long times = repeats.count(site + " " + summary(error));
    if (times == 1) {
      (isNewSite ? CONSOLE : LOG).error("{}: {}: {}", topology, event, summary(error), error);
    } else if (Long.bitCount(times) == 1) {
      LOG.error("{}: {}: {} ({} times so far)", topology, event, summary(error), times);
    }
    store(component, error, true);
  }

  private static String siteOf(Throwable crash) {
    if (crash instanceof StackOverflowError) {
      return "anywhere"; // Its top frame differs each time.
    }
    // Every exit is thrown from the same place.
    return crash.getClass().getName()
        + Stream.of(crash.getStackTrace())
            .filter(frame -> !frame.getClassName().equals(UserThreads.class.getName()))
            .findFirst();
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
