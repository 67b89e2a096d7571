package dev.gale.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** What Gale refuses, and Nimbus's port, which Storm would open on every interface. */
class OnlyOnGaleTest {

  @Test
  void servesThriftAndSaysWhyItRefuses() throws Exception {
    var builder = new LocalCluster.Builder();
    assertThatThrownBy(() -> builder.withNimbusWrapper(nimbus -> nimbus))
        .hasMessageContaining("Nimbus daemon, which Gale does not run");

    builder.withNimbusDaemon().withDaemonConf(Config.NIMBUS_THRIFT_PORT, 0);
    try (LocalCluster cluster = builder.build();
        NimbusClient client =
            NimbusClient.Builder.withConf(Utils.readStormConfig())
                .buildWithNimbusHostPort("127.0.0.1", cluster.getThriftServerPort())) {
      StormTopology fed = Utils.addVersions(topologyOf(new FeederSpout(new Fields("word"))));
      client.getClient().submitTopology("remote", "no jar", "{}", fed);
      assertThat(cluster.getTopologySummaryByName("remote").get_status()).isEqualTo("ACTIVE");

      assertThatThrownBy(cluster::getClusterState).hasMessageContaining("getTopologyInfoByName");
      assertThatThrownBy(() -> Testing.mkTrackedTopology(cluster, fed))
          .hasMessageContaining("withTracked");
      assertThatThrownBy(
              () -> cluster.submitTopology("deaf", Map.of(), topologyOf(new DRPCSpout("f"))))
          .isInstanceOf(InvalidTopologyException.class)
          .hasMessageContaining("drpc.servers");
    }
  }

  private static StormTopology topologyOf(IRichSpout spout) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", spout);
    return builder.createTopology();
  }
}
