package dev.gale.bridge.client;

import java.nio.file.Path;
import java.time.Duration;

/**
 * A connection to a cluster that outlives this process. Commands print what Storm's print. One that
 * fails throws {@link dev.gale.bridge.RefusedException} or {@link
 * dev.gale.bridge.ClusterException}.
 */
public interface Connection extends AutoCloseable {

  TopologyCommands topologies();

  BlobCommands blobs();

  Fleet fleet(Fleet.Manner manner);

  /** A setting of the cluster, as {@code storm remoteconfvalue} shows it. */
  String confValue(String key);

  /** Where a server is, and what it calls a jar that it was sent. */
  record Upload(String host, int port, String location) {}

  /** For a program that submits over Thrift by itself. */
  Upload upload(Path jar);

  boolean hasSubmitted();

  /**
   * Tells of what is known to be wrong with the topologies that were submitted, without waiting.
   */
  void warnOfTrouble();

  /** Returns once they run well, and throws with the cause if one does not. */
  void awaitHealthy(Duration limit);

  /** Waits for the kills and rebalances that this process carries out. Topologies run on. */
  @Override
  void close();
}
