package dev.gale.bridge.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.logs.LogSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A Flink cluster, as the Storm side sees it. Thread-safe. */
public interface Cluster extends AutoCloseable {

  /**
   * Starts a topology and returns once all its workers are placed and have read their state.
   *
   * @param submitterLoader the loader of the submitting code; workers in this JVM share it
   * @throws ClusterException if it cannot start, in which case nothing of it is left
   */
  Job deploy(Deployment deployment, ClassLoader submitterLoader);

  /**
   * Checks that a job with so many workers could take the place of {@code job}, which runs on.
   *
   * @return the Flink options for it: those of {@code job}, under this command's flags
   * @throws ClusterException if it is known that it could not start
   */
  default Map<String, String> admitSuccessor(Job job, int workers) {
    return job.flinkOptions();
  }

  /** As {@link #deploy}, for a topology that has run before, and not with this client's options. */
  default Job redeploy(
      Deployment deployment, Map<String, String> flinkOptions, ClassLoader submitterLoader) {
    return deploy(deployment, submitterLoader);
  }

  /** The topologies that run on it now, whoever started them. Flink is the record of that. */
  List<Job> jobs();

  /** Its TaskManagers. None where each topology brings its own. */
  default List<Machine> machines() {
    return List.of();
  }

  /** Of its topologies, those that have ended too. None where each brings its own TaskManagers. */
  default LogSource logs() {
    return LogSource.NONE;
  }

  Hosting hosting();

  Storage storage();

  /** False if only this client can reach the storage. */
  default boolean sharesStorageWithWorkers() {
    return true;
  }

  default SavedStates savedStates() {
    return SavedStates.NONE;
  }

  /** The loopback port of a ZooKeeper that the cluster has for its topologies, if it has one. */
  default OptionalInt zooKeeperPort() {
    return OptionalInt.empty();
  }

  /** Lets go of the cluster. An embedded one stops, and its topologies with it. */
  @Override
  void close();
}
