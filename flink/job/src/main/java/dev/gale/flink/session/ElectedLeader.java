package dev.gale.flink.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.flink.rest.Causes;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.runtime.highavailability.ClientHighAvailabilityServices;
import org.apache.flink.runtime.leaderretrieval.LeaderRetrievalService;
import org.apache.flink.runtime.util.ZooKeeperUtils;
import org.apache.flink.runtime.webmonitor.retriever.LeaderRetriever;
import org.apache.flink.shaded.curator5.org.apache.curator.framework.CuratorFramework;
import org.apache.flink.shaded.curator5.org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.flink.shaded.curator5.org.apache.curator.retry.RetryForever;
import org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.client.ZKClientConfig;

/**
 * Follows the JobManager that ZooKeeper has elected, for as long as this process lives. A standby
 * will not do, as it cannot pass on requests that are made of Gale's classes. Thread-safe.
 */
final class ElectedLeader implements ClientHighAvailabilityServices {
  private static final Duration WAIT = Duration.ofSeconds(4);
  private static final int RETRY_MILLIS = 500;

  private final Configuration options;
  private final CuratorFramework zooKeeper;
  private final LeaderRetriever leader = new LeaderRetriever();

  /** Flink would take {@code clientProperties} only as system properties, which a main sees too. */
  ElectedLeader(Configuration options, Map<String, String> clientProperties) {
    this.options = options;
    ZKClientConfig client = new ZKClientConfig();
    client.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    clientProperties.forEach(client::setProperty);
    String root =
        ZooKeeperUtils.generateZookeeperPath(
            options.get(HighAvailabilityOptions.HA_ZOOKEEPER_ROOT),
            options.get(HighAvailabilityOptions.HA_CLUSTER_ID));
    int sessionMillis =
        (int) options.get(HighAvailabilityOptions.ZOOKEEPER_SESSION_TIMEOUT).toMillis();
    var builder =
        CuratorFrameworkFactory.builder()
            .connectString(options.get(HighAvailabilityOptions.HA_ZOOKEEPER_QUORUM))
            .namespace(root.substring(1))
            .sessionTimeoutMs(sessionMillis)
            .connectionTimeoutMs(sessionMillis)
            .retryPolicy(new RetryForever(RETRY_MILLIS))
            .ensembleTracker(false)
            .zkClientConfig(client);
    Map<String, String> logins =
        options.get(HighAvailabilityOptions.ZOOKEEPER_CLIENT_AUTHORIZATION, Map.of());
    if (!logins.isEmpty()) {
      logins.forEach((scheme, login) -> builder.authorization(scheme, login.getBytes(UTF_8)));
      builder.aclProvider(new ZooKeeperUtils.SecureAclProvider()); // It may make the root first.
    }
    zooKeeper = builder.build();
    zooKeeper.start();
    try {
      getClusterRestEndpointLeaderRetriever().start(leader);
    } catch (Exception e) {
      throw new ClusterException("Cannot ask ZooKeeper for the leader: " + Causes.rootOf(e), e);
    }
  }

  /** The scheme, host and port of its REST API. */
  String origin() {
    for (Deadline deadline = Deadline.after(WAIT, "a leader"); !deadline.hasPassed(); ) {
      var elected = leader.getLeaderFuture();
      if (elected.isDone() && !elected.isCompletedExceptionally()) {
        return elected.join().f0;
      }
      deadline.pause();
    }
    throw new ClusterException(
        "No JobManager leads the cluster, or ZooKeeper is away. See 'gale cluster status'.", null);
  }

  @Override
  public LeaderRetrievalService getClusterRestEndpointLeaderRetriever() {
    return ZooKeeperUtils.createLeaderRetrievalService(
        zooKeeper, ZooKeeperUtils.getLeaderPath(ZooKeeperUtils.getRestServerNode()), options);
  }

  /** Other clients share the connection. */
  @Override
  public void close() {}

  RestClusterClient<String> newClient() throws Exception {
    return new RestClusterClient<>(options, "leader", (unused, onError) -> this);
  }
}
