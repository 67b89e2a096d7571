package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FailedUpgradeTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();
  private final List<String> tried = new ArrayList<>();

  @AfterEach
  void stop() {
    nimbus.close();
  }

  @Test
  void oldJarGoesOnFromTheSavepoint() throws Exception {
    upgradeFailsWhen(path -> tried.size() == 1);
    assertThat(tried).containsExactly("savepoint", "savepoint");
  }

  @Test
  void oldJarGoesOnFromItsLastCheckpointIfTheSavepointIsDamaged() throws Exception {
    upgradeFailsWhen("savepoint"::equals);
    assertThat(tried).containsExactly("savepoint", "savepoint", "checkpoint");
  }

  private void upgradeFailsWhen(Predicate<String> cannotStartFrom) throws Exception {
    nimbus.submitTopology("a", "", "{\"gale.checkpoint.acks\": true}", wordCount());
    cluster.beforeDeploy =
        (Deployment job) -> {
          String path = job.checkpointing().restore().path();
          tried.add(path);
          if (cannotStartFrom.test(path)) {
            throw new ClusterException("It is damaged.", null);
          }
        };
    String upgrade =
        """
        {"gale.checkpoint.acks": true, "gale.upgrade": "a", "gale.upgrade.wait.secs": 0}""";

    assertThatThrownBy(() -> nimbus.submitTopology("a", "", upgrade, wordCount()))
        .hasMessageContainingAll("runs as before", "It is damaged.");
    assertThat(nimbus.getTopologySummaryByName("a").get_status()).isEqualTo("ACTIVE");
  }
}
