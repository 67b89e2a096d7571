package dev.gale.compare.replay;

/**
 * Gets {@code LocalCluster}'s name while a main runs, which would else run its topology for real.
 */
public final class LocalClusterStandIn {
  static {
    refuse();
  }

  private LocalClusterStandIn() {}

  static void refuse() {
    System.out.println("It starts a LocalCluster. Give it the arguments that submit to a cluster.");
    Runtime.getRuntime().halt(1);
  }
}
