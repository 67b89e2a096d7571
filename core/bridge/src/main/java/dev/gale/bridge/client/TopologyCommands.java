package dev.gale.bridge.client;

import dev.gale.bridge.health.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Storm's commands for running topologies. A null wait is the topology's message timeout. */
public interface TopologyCommands {

  /**
   * What a rebalance changes.
   *
   * @param executors by component
   */
  record Rebalance(
      @Nullable Integer waitSeconds,
      @Nullable Integer workers,
      Map<String, Integer> executors,
      @Nullable String resourcesJson,
      @Nullable String confJson) {}

  /**
   * What to monitor.
   *
   * @param component without one, the components are listed instead
   * @param transferred counts tuples transferred rather than emitted
   */
  record Watch(@Nullable String component, String stream, boolean transferred, Duration interval) {}

  /**
   * A logger's new level.
   *
   * @param seconds how long it holds; 0 for good
   */
  record LoggerLevel(String logger, String level, int seconds) {}

  /**
   * How to tune.
   *
   * @param allowed the components that may get more tasks although that can change their results
   * @param window how long each measurement takes
   * @param calm if it is to follow the load, how long that must stay low before anything shrinks
   */
  record Tuning(
      Set<String> allowed,
      int minExecutors,
      int maxExecutors,
      int maxPending,
      Duration window,
      @Nullable Duration calm,
      boolean asksFirst,
      Path overrideFile) {
    public static final int MAX_EXECUTORS = 64;
    public static final int MAX_PENDING = 10_000;
  }

  void list(boolean json);

  /** By the topology's name. */
  Map<String, Verdict> verdicts();

  void kill(String name, @Nullable Integer waitSeconds);

  /** Prints its path. Without a {@code directory} it goes beside the topology's checkpoints. */
  void savepoint(String name, @Nullable String directory);

  /** Drains for at most the wait, and returns once the topology has stopped. */
  void killWithSavepoint(String name, @Nullable Integer waitSeconds, @Nullable String directory);

  void activate(String name);

  void deactivate(String name);

  void rebalance(String name, Rebalance change);

  /** Restarts it on the Nimbus's own Gale and storm.yaml, and returns once it runs again. */
  void renew(String name);

  /** Prints a line at each interval, until nobody reads them. */
  void monitor(String name, Watch watch, boolean json) throws InterruptedException;

  /** Prints what holds the topology back. An IOException is about {@code overrideFile}. */
  void profile(String name, Duration watch, boolean json, @Nullable Path overrideFile)
      throws IOException;

  /** Finds its executors and max pending by trying them. An IOException is about the file. */
  void tune(String name, Tuning tuning) throws IOException;

  /** As Storm's JSON too if the output is no terminal. */
  void printErrors(String name, boolean json);

  void setLogLevels(String name, List<LoggerLevel> levels, List<String> loggersToReset);

  /** Adds what the topology's credential plug-ins gather. False if there was nothing to upload. */
  boolean uploadCredentials(String name, Map<String, String> credentials, @Nullable String owner);
}
