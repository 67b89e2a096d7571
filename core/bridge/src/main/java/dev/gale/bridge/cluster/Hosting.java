package dev.gale.bridge.cluster;

/** Whose JVMs a cluster runs workers in. It decides which of a topology's settings can hold. */
public enum Hosting {
  /** The submitter's own JVM and class loader. */
  EMBEDDED,
  /**
   * TaskManagers that Gale started, whose working directories are its own. Topologies share them.
   */
  LOCAL_CLUSTER,
  /** Someone else's TaskManagers, which other jobs share. */
  SESSION,
  /** A container for each worker. */
  DEDICATED
}
