package dev.gale.faults.cluster;

import com.acme.audit.Audited;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;

/** What the suite asks of both Gale and Storm. */
public interface Cluster {
  void submit(Audited topology) throws Exception;

  NimbusClient connect();

  /** The JobManager or Nimbus that leads. */
  ClusterProcess master() throws Exception;

  ClusterProcess anyZooKeeper(Random random) throws Exception;

  /** Whether every daemon is up. */
  boolean isWhole() throws Exception;

  /** Empty while the cluster does not answer. */
  default List<TopologySummary> list() {
    try (NimbusClient nimbus = connect()) {
      return nimbus.getClient().getTopologySummaries();
    } catch (TException | NimbusLeaderNotFoundException away) {
      return List.of();
    }
  }

  /** Returns once it is accepted. */
  default void rebalance(Audited topology, int forks) throws TException {
    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(0);
    options.set_num_executors(Map.of(Audited.FORK, forks));
    try (NimbusClient nimbus = connect()) {
      nimbus.getClient().rebalance(topology.name(), options);
    }
  }
}
