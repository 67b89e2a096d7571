package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.jars.StoredJars;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.apache.storm.generated.RebalanceOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One process kills a topology whose job another is starting. */
class KillDuringStartTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus starter = cluster.newNimbus();
  private final GaleNimbus killer = cluster.newNimbus();

  /** A job that has taken no tuple has nothing to wait an hour for. */
  private final FutureTask<Void> kill =
      new FutureTask<>(
          () -> {
            killer.killTopologyWithOpts("a", after(3600));
            return null;
          });

  @BeforeEach
  void useACluster() {
    cluster.hosting = Hosting.SESSION;
  }

  @AfterEach
  void stop() {
    starter.close();
    killer.close();
  }

  @Test
  void killThatArrivesBeforeARestoreDoesNotWaitItOut() throws Exception {
    starter.submitTopology("a", "", "{\"gale.checkpoint.acks\": true}", wordCount());
    Thread killing = new Thread(kill);
    cluster.beforeDeploy =
        deployment -> {
          killing.start();
          await().until(() -> killing.getState() == Thread.State.TIMED_WAITING);
        };
    cluster.afterDeploy =
        restoring -> {
          await().atMost(Duration.ofMinutes(1)).until(restoring.termination()::isDone);
          throw new ClusterException("a was cancelled before it started", null);
        };
    RebalanceOptions now = new RebalanceOptions();
    now.set_wait_secs(0);

    starter.rebalance("a", now);

    assertThatThrownBy(starter::awaitPending).hasMessageContaining("killed during its rebalance");
    kill.get(1, MINUTES);
    assertThat(cluster.jobs).hasSize(2);
    assertIsGone();
  }

  @Test
  void submitWhoseTopologyIsKilledAsItStartsFailsAndNeverActivatesIt() throws Exception {
    cluster.afterDeploy = starting -> kill.run();

    assertThatThrownBy(() -> starter.submitTopology("a", "", "{}", wordCount()))
        .hasMessageContaining("killed as it started");

    kill.get();
    assertIsGone();
  }

  private void assertIsGone() throws Exception {
    killer.awaitPending();
    assertThat(killer.getTopologySummaries()).isEmpty();
    assertThat(cluster.last().wasEverActive).isFalse();
    assertThat(new StoredJars(cluster.storage()).has(cluster.last().deployment().id())).isFalse();
  }
}
