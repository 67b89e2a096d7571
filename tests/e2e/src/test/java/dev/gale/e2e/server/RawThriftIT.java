package dev.gale.e2e.server;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransport;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that builds Thrift structs itself and has no Java main, as streamparse does. */
class RawThriftIT {

  @Test
  void shellTopologyIsSubmittedWatchedRebalancedAndKilled(@TempDir Path directory)
      throws Exception {
    try (EmbeddedServer server = new EmbeddedServer(directory, Map.of());
        TTransport socket = new TFramedTransport(new TSocket("127.0.0.1", server.port()))) {
      socket.open();
      Nimbus.Client nimbus = new Nimbus.Client(new TBinaryProtocol(socket));
      String jar = nimbus.beginFileUpload();
      nimbus.uploadChunk(jar, ByteBuffer.wrap(Files.readAllBytes(EmbeddedServer.FIXTURES)));
      nimbus.finishFileUpload(jar);
      nimbus.submitTopology("words", jar, "{}", topology());
      String id = nimbus.getClusterInfo().get_topologies().get(0).get_id();
      assertThat(nimbus.getUserTopology(id).get_bolts()).containsOnlyKeys("check");
      awaitFigures(nimbus, id, 1);

      RebalanceOptions wider = new RebalanceOptions();
      wider.set_wait_secs(0);
      wider.set_num_workers(2);
      wider.put_to_num_executors("check", 2);
      nimbus.rebalance("words", wider);
      server.nimbus.awaitPending();
      awaitFigures(nimbus, id, 2);

      KillOptions now = new KillOptions();
      now.set_wait_secs(0);
      nimbus.killTopologyWithOpts("words", now);
      server.nimbus.awaitPending();
      assertThat(nimbus.getClusterInfo().get_topologies()).isEmpty();
      assertThat(directory.resolve("storage/topologies")).isEmptyDirectory();
    }
  }

  private static void awaitFigures(Nimbus.Client nimbus, String id, int workers) {
    await()
        .atMost(90, SECONDS)
        .untilAsserted(
            () -> {
              TopologyPageInfo page = nimbus.getTopologyPageInfo(id, ":all-time", false);
              assertThat(page.get_status()).isEqualTo("ACTIVE");
              assertThat(page.get_workers()).hasSize(workers);
              assertThat(page.get_topology_stats().get_window_to_acked()).containsEntry("600", 2L);
              assertThat(page.get_topology_stats().get_window_to_failed()).containsEntry("600", 1L);
              var bolt = page.get_id_to_bolt_agg_stats().get("check");
              assertThat(bolt.get_common_stats().get_num_executors()).isEqualTo(workers);
              assertThat(bolt.get_specific_stats().get_bolt().get_executed()).isEqualTo(3);
              assertThat(String.valueOf(bolt.get_last_error())).contains("two is refused");
            });
  }

  private static StormTopology topology() {
    ComponentCommon words =
        new ComponentCommon(Map.of(), Map.of("default", new StreamInfo(List.of("word"), false)));
    ComponentCommon check =
        new ComponentCommon(
            Map.of(new GlobalStreamId("words", "default"), Grouping.shuffle(new NullStruct())),
            Map.of());
    check.set_json_conf("{\"topology.tasks\": 2}");
    check.set_parallelism_hint(1);
    return new StormTopology(
        Map.of("words", new SpoutSpec(script(), words)),
        Map.of("check", new Bolt(script(), check)),
        Map.of());
  }

  private static ComponentObject script() {
    return ComponentObject.shell(new ShellComponent("python3", "words.py"));
  }
}
