package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Savepoint;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class SavepointRecordTest {
  private final FakeCluster cluster = new FakeCluster();

  @Test
  void eachNameKeepsItsLastTwentyAlsoAfterItsEndAndBesideADamagedOne() throws Exception {
    try (GaleNimbus nimbus = cluster.newNimbus()) {
      nimbus.submitTopology("a", "", "{}", wordCount());
      nimbus.submitTopology("b", "", "{}", wordCount());
      RunningTopology a = nimbus.topologies().byName("a");
      Savepoint.record(cluster.storage(), nimbus.topologies().byName("b"), "/of-b");
      for (int i = 10; i < 32; i++) {
        Savepoint.record(cluster.storage(), a, "/saved-" + i);
      }

      assertThat(Savepoint.of(cluster.storage(), a))
          .extracting(Savepoint::path)
          .hasSize(20)
          .contains("/saved-12", "/saved-31");
    }
    cluster.storage().write("savepoints/c/1.json", new ByteArrayInputStream(new byte[3]));
    assertThat(Savepoint.all(cluster.storage())).hasSize(21).anyMatch(s -> s.name().equals("b"));
  }
}
