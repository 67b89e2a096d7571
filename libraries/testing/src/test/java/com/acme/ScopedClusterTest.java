package com.acme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormSubmitter;
import org.apache.storm.Testing;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.ReturnResults;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests as users write them, with a cluster that lasts for one call. They know nothing of Gale. */
@Timeout(240)
class ScopedClusterTest {

  @AfterEach
  void clientsAreLeftAsTheyWere() {
    System.clearProperty("storm.jar");
    assertThat(NimbusClient.isLocalOverride()).isFalse();
    assertThat(DRPCClient.isLocalOverride()).isFalse();
  }

  @Test
  void localModeOverrideCatchesStormSubmitterAndDrpcClient(@TempDir Path dir) throws Exception {
    System.setProperty("storm.jar", Files.createFile(dir.resolve("unused.jar")).toString());
    String answer =
        LocalCluster.withLocalModeOverride(
            () -> {
              TopologyBuilder builder = new TopologyBuilder();
              builder.setSpout("requests", new DRPCSpout("echo"));
              builder.setBolt("return", new ReturnResults()).shuffleGrouping("requests");
              StormSubmitter.submitTopology("echo", Map.of(), builder.createTopology());
              try (DRPCClient client = DRPCClient.getConfiguredClient(Map.of())) {
                return client.execute("echo", "hello");
              }
            },
            0);
    assertThat(answer).isEqualTo("hello");
  }

  @Test
  void aDaemonSettingThatTheTopologyOverridesMayHaveAnyType() throws Exception {
    String key = Config.TOPOLOGY_KRYO_DECORATORS;
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new FeederSpout(new Fields("word")));
    try (LocalCluster cluster = new LocalCluster.Builder().withDaemonConf(key, "no list").build()) {
      cluster.submitTopology("a", Map.of(key, List.of()), builder.createTopology());

      String id = cluster.getNimbus().getTopologySummaryByName("a").get_id();
      assertThat(Utils.parseJson(cluster.getTopologyConf(id))).containsEntry(key, List.of());
    }
  }

  @Test
  @SuppressWarnings("deprecation") // Storm prefers the Builder, but most tests are older.
  void withLocalClusterClosesItAndPassesOnTheJobsFailure() {
    IOException failure = new IOException("the job's own");
    assertThatThrownBy(
            () ->
                Testing.withLocalCluster(
                    cluster -> {
                      assertThat(cluster.getTopologySummaries()).isEmpty();
                      throw failure;
                    }))
        .cause()
        .isSameAs(failure);
  }
}
