package dev.gale.client;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.cluster.Hosting;
import dev.gale.control.Control;
import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.TopologySummary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandRecoveryTest {

  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();
  private final Nimbus.Iface command = CommandRecovery.around(nimbus);

  @BeforeEach
  void leaveTwoOverdueKills() throws Exception {
    cluster.hosting = Hosting.SESSION;
    for (String name : List.of("a", "b")) {
      try (GaleNimbus submitter = cluster.newNimbus()) {
        submitter.submitTopology(name, "", "{}", wordCount());
      }
      cluster.last().control(new Control(true, Map.of()).killedAt(Instant.EPOCH).toBytes());
    }
  }

  @AfterEach
  void close() {
    nimbus.close();
  }

  @Test
  void listShowsTheKillsAndThenFinishesThem() throws Exception {
    assertThat(command.getTopologySummaries())
        .extracting(TopologySummary::get_status)
        .containsExactly("KILLED", "KILLED");
    assertThat(namesLeft()).isEmpty();
  }

  @Test
  void refusedCommandFinishesTheKillOfItsOwnTopologyOnly() throws Exception {
    assertThatThrownBy(() -> command.activate("a")).hasMessageContaining("being killed");
    assertThat(namesLeft()).containsExactly("b");
  }

  @Test
  void callAboutNoTopologyFinishesNothing() throws Exception {
    command.getNimbusConf();
    assertThat(namesLeft()).containsExactly("a", "b");
  }

  private List<String> namesLeft() throws InterruptedException {
    nimbus.awaitPending();
    return cluster.jobs().stream().map(job -> job.deployment().name()).toList();
  }
}
