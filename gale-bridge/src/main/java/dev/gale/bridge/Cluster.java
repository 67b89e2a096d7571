package dev.gale.bridge;

/** A Flink cluster, as the Storm side sees it. Thread-safe. */
public interface Cluster extends AutoCloseable {

  /**
   * Starts a topology and returns once all its workers are placed.
   *
   * @param submitterLoader the loader of the submitting code; workers in this JVM share it
   * @throws ClusterException if it cannot start, in which case nothing of it is left
   */
  Job deploy(Deployment deployment, ClassLoader submitterLoader);

  /** Lets go of the cluster. An embedded one stops, and its topologies with it. */
  @Override
  void close();
}
