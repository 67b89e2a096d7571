package dev.gale.bridge;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** While a session is open, StormSubmitter submits to its cluster. Thread-safe. */
public interface Session extends AutoCloseable {

  /** The Storm side's entry point, found as a service of the topology's class loader. */
  interface Factory {
    /**
     * Reads and checks the config, and does not touch {@code cluster} until a submission.
     *
     * @param scratch a private folder that outlives the session
     * @throws RefusedException if the config is at fault
     */
    Session open(Cluster cluster, ClassPath classPath, ConfigSources config, Path scratch);
  }

  /**
   * The operator's config, in rising precedence.
   *
   * @param options each {@code -c key=value}
   */
  record ConfigSources(@Nullable Path stormYaml, List<String> options, @Nullable Path override) {}

  /** How many topologies have run, and how many of those ended without being killed. */
  record Tally(int started, int failed) {}

  Tally tally();

  /** Waits until no topology is running or starting. */
  void awaitNoTopologies() throws InterruptedException;

  /** The message for the user, if {@code error} is Storm's way of refusing a submission. */
  Optional<String> explain(Throwable error);

  /** Deactivates every topology, waits briefly for acks in flight, and closes its components. */
  @Override
  void close();
}
