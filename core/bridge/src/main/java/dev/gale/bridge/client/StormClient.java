package dev.gale.bridge.client;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.health.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Storm side, as the {@code gale} command sees it. Storm finds its files through the context
 * class loader, which must be the one that this came from. A process connects to one cluster, and
 * StormSubmitter submits to it from then on. A {@link Cluster} stays the caller's to close.
 */
public interface StormClient {

  /** Found as a service of the topology's class loader. */
  interface Factory {
    /**
     * Reads and checks the config, and makes it Storm's own in this JVM.
     *
     * @param scratch a private folder that outlives the client
     * @throws dev.gale.bridge.RefusedException if the config is at fault
     */
    StormClient configure(ClassPath classPath, ConfigSources sources, Path scratch);
  }

  /** A protocol on its ports. Closing it leaves the topologies running. */
  interface Server extends AutoCloseable {
    /** As {@code host:port}. */
    String address();

    @Override
    void close();
  }

  /** A DRPC server, whose address lists every port for callers. */
  interface Drpc extends Server {
    /** The settings that lead workers here; none if they could not get through. */
    Map<String, Object> settingsFor(Hosting workers);
  }

  /** The way to a DRPC server. */
  interface Functions extends AutoCloseable {
    String call(String function, String argument);

    @Override
    void close();
  }

  TargetChoice target();

  /** Returns false if no run of the topology has left a log. */
  boolean printLog(LogRequest request) throws InterruptedException;

  /** Whether the target is the server of {@code gale cluster}. */
  boolean usesLocalCluster();

  /** A setting of this process, as {@code storm localconfvalue} shows it. */
  String confValue(String key);

  /** What the operator has set, rather than defaults.yaml, as {@link #confValue} shows it. */
  Map<String, String> configured();

  /** The names, by id, of the topologies that a cluster's storage holds in mid-rebalance. */
  Map<String, String> rebalancesIn(Storage storage);

  /** By the topology's name. Unlike a {@link #connect connection}, it changes nothing. */
  Map<String, Verdict> verdictsOn(Cluster cluster);

  /** Deletes what the storage holds of topologies that have gone with their cluster. */
  void forget(Set<String> topologyIds, Storage storage);

  /** {@code zooKeeperDir} holds the data of the ZooKeeper for topologies that name none. */
  Session openEmbedded(Cluster cluster, Path zooKeeperDir) throws IOException;

  /** For a main whose StormSubmitter goes elsewhere. {@code embedded} may never be used. */
  Session hostLocalClusters(Cluster embedded);

  /** Has StormSubmitter and every LocalCluster use a cluster that starts nothing. */
  void dryRunOn(Cluster stage);

  Explainer explainer();

  /** Drives {@code cluster} from this process. */
  Connection connect(Cluster cluster);

  /** Drives the Gale server that {@code nimbus.seeds} names. Its first use opens the socket. */
  Connection connectToServer();

  /** Topologies are told of {@code drpc}, unless the config names DRPC servers. */
  Server serve(Cluster cluster, @Nullable Drpc drpc, JarLinker linker);

  Drpc serveDrpc();

  /**
   * Binds the port of the dashboard and the REST API, unless they are turned off. Callers are
   * answered once {@link #serve} or {@link #openEmbedded} has returned. Its address is a URL.
   *
   * @param webJar gale-web
   */
  Optional<Server> serveUi(Path webJar, Path tokenFile, boolean isEmbedded) throws IOException;

  Functions connectToDrpc();

  /** Adds the file and line of each of the operator's settings that a refusal names. */
  String withSources(String refusal);

  /** The message for the user, if {@code error} is Storm's way of refusing a request. */
  Optional<String> explain(Throwable error);
}
