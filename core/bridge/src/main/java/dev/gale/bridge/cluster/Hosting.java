package dev.gale.bridge.cluster;

/** Where a cluster runs workers. On all but the first, each worker has a JVM of its own. */
public enum Hosting {
  /** In the submitter's own JVM and class loader. */
  EMBEDDED,

  /** Beside TaskManagers that Gale started on this machine. */
  LOCAL_CLUSTER,

  /** Beside TaskManagers on other machines, which other jobs share. */
  SESSION,

  /** In a container for each worker. */
  DEDICATED
}
