package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.cluster.Hosting;
import dev.gale.store.FileNames;
import java.util.List;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad file, or a full disk, must not stop the commands for other topologies. */
class DamagedStorageTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();
  private String id;

  @BeforeEach
  void submit() throws Exception {
    cluster.hosting = Hosting.SESSION;
    nimbus.submitTopology("a", "", "{}", wordCount());
    id = cluster.last().deployment().id();
  }

  @AfterEach
  void stop() {
    nimbus.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\0\0\0", "{\"format\":1,\"id", "{\"format\":1}", "{\"format\":2}"})
  void noKindOfFileStopsListSubmitOrKill(String content) throws Exception {
    for (String path :
        List.of(
            "rebalances/other-1-1.json",
            "claims/" + FileNames.of("the topology " + id) + ".old",
            "claims/" + FileNames.of("the name b") + ".old",
            "topologies/gone/jars.json",
            "topologies/" + FileNames.of(id) + "/jars.json",
            "missed/gone",
            "runs/" + FileNames.of("b") + ".json",
            "blobs/bad/blob.json")) {
      cluster.storage().files.put(path, content.getBytes(UTF_8));
    }

    nimbus.tidy();
    nimbus.submitTopology("b", "", "{}", wordCount());
    kill();

    assertThat(nimbus.getTopologySummaries())
        .extracting(each -> each.get_name())
        .containsExactly("b");
    assertThat(nimbus.listBlobs("").get_keys()).isEmpty();
  }

  @Test
  void damagedRebalanceIsShownOnItsTopologyAndGoesWithIt() throws Exception {
    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(3600);
    nimbus.rebalance("a", options);
    cluster.storage().files.put("rebalances/" + FileNames.of(id) + ".json", new byte[0]);

    TopologySummary summary = nimbus.getTopologySummaryByName("a");
    assertThat(summary.get_status()).isEqualTo("INACTIVE");
    assertThat(summary.get_sched_status()).contains("damaged", "Activate it");

    kill();
    assertThat(cluster.storage().files).isEmpty();
  }

  @Test
  void fullDiskStopsNeitherListNorDeactivateNorKill() throws Exception {
    cluster.storage().isFull = true;

    nimbus.deactivate("a");
    assertThat(nimbus.getTopologySummaryByName("a").get_status()).isEqualTo("INACTIVE");
    kill();

    assertThat(cluster.jobs()).isEmpty();
    assertThat(cluster.storage().files).isEmpty();
  }

  private void kill() throws Exception {
    nimbus.killTopologyWithOpts("a", after(0));
    nimbus.awaitPending();
  }
}
