package dev.gale.bridge.client;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.cluster.Hosting;
import java.io.PrintStream;

/** Says how topologies would run on Gale, and runs none. */
public interface Explainer {
  /** Stands for the port of a ZooKeeper of Gale's own, which is not known until it runs. */
  int OWN_ZOOKEEPER_PORT = 1;

  String explain(Deployment deployment, Hosting hosting, boolean asGraphviz);

  /**
   * Explains each topology of the Storm cluster that the config names. False if Gale would refuse
   * one.
   */
  boolean explainRunning(Hosting hosting, PrintStream out);
}
