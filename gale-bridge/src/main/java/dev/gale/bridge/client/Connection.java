package dev.gale.bridge.client;

/**
 * The way to a cluster that outlives this process. Commands print what Storm's print. One that
 * fails throws {@link dev.gale.bridge.RefusedException} or {@link
 * dev.gale.bridge.ClusterException}.
 */
public interface Connection extends AutoCloseable {

  TopologyCommands topologies();

  BlobCommands blobs();

  /** A setting of the cluster, as {@code storm remoteconfvalue} shows it. */
  String confValue(String key);

  boolean hasSubmitted();

  /** Waits for the kills and rebalances that this process carries out. Topologies run on. */
  @Override
  void close();
}
