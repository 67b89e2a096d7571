package dev.gale.bridge.client;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.cluster.Hosting;
import java.util.List;
import java.util.function.Consumer;

/** Says how topologies would run on Gale, and runs none. */
public interface Explainer {
  /** Stands for the port of a ZooKeeper of Gale's own, which is not known until it runs. */
  int OWN_ZOOKEEPER_PORT = 1;

  String explain(Deployment deployment, Hosting hosting, boolean asGraphviz);

  /**
   * Reads a Storm cluster's topologies, or all if there are no names, and changes nothing there.
   */
  void survey(
      StormAddress storm, List<String> names, Hosting hosting, Consumer<StormTopologyFacts> reader);
}
