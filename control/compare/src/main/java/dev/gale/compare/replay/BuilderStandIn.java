package dev.gale.compare.replay;

/** Gets the name of {@code LocalCluster.Builder}, as {@link LocalClusterStandIn} says. */
public final class BuilderStandIn {
  static {
    LocalClusterStandIn.refuse();
  }

  private BuilderStandIn() {}
}
