package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.cluster.Hosting;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.FakeCluster.FakeJob;
import dev.gale.nimbus.jars.StoredJars;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.RebalanceOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A process stands still just before it deploys a job, for so long that others go on without it.
 */
class LostLeaseTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus slow = cluster.newNimbus();
  private final GaleNimbus other = cluster.newNimbus();

  @BeforeEach
  void useACluster() {
    cluster.hosting = Hosting.SESSION;
  }

  @AfterEach
  void stop() {
    slow.close();
    other.close();
  }

  @Test
  void rebalanceThatAnotherHasFinishedLeavesOneJob() throws Exception {
    submit(slow);
    standStillWhile(this::finishElsewhere);

    rebalance();

    assertThat(cluster.jobs).hasSize(3);
    assertOnlyJobIs(cluster.jobs.get(1));
    assertThat(cluster.last().wasEverActive).isFalse();
  }

  @Test
  void rebalanceThatNobodyTookOverIsFinished() throws Exception {
    submit(slow);
    standStillWhile(() -> {});

    rebalance();

    assertOnlyJobIs(cluster.last());
    assertThat(cluster.last().deployment().workers()).isEqualTo(2);
  }

  @Test
  void jobThatAnotherHasAdoptedIsNotTakenBack() throws Exception {
    submit(slow);
    cluster.afterDeploy = job -> loseLeasesAnd(this::finishElsewhere);

    rebalance();

    assertThat(cluster.jobs).hasSize(2);
    assertOnlyJobIs(cluster.last());
  }

  @Test
  void topologyThatWasKilledMeanwhileStaysDead() throws Exception {
    submit(slow);
    standStillWhile(
        () -> {
          other.killTopologyWithOpts("a", after(0));
          other.awaitPending();
        });

    assertThatThrownBy(this::rebalance).hasMessageContaining("another took over");

    assertThat(other.getTopologySummaries()).isEmpty();
    assertThat(cluster.last().wasEverActive).isFalse();
  }

  @Test
  void recordThatIsWrittenAgainAfterItsUpgradeHasEndedRestartsNothing() throws Exception {
    submit(slow);
    Map<String, byte[]> late = new HashMap<>();
    cluster.afterDeploy =
        job -> {
          late.putAll(cluster.storage().files);
          late.keySet().removeIf(path -> !path.startsWith("rebalances/"));
          job.reports.add(
              new WorkerReport(
                      0, "", 0, Map.of(), Map.of(), true, true, 0, Map.of(), 0, null, null, null)
                  .toBytes());
        };
    String upgrade = "{\"gale.upgrade\": \"a\", \"gale.upgrade.wait.secs\": 0}";
    slow.submitTopology("a", "", upgrade, wordCount());

    cluster.storage().files.putAll(late);
    assertThat(other.getTopologySummaryByName("a").get_status()).isEqualTo("REBALANCING");
    finishElsewhere();

    assertThat(cluster.jobs).hasSize(2);
    assertOnlyJobIs(cluster.last());
  }

  @Test
  void submitGivesWayToTheOneThatTookItsName() throws Exception {
    standStillWhile(() -> submit(other));

    assertThatThrownBy(() -> submit(slow)).hasMessageContaining("lost its lock on the name a");

    assertOnlyJobIs(cluster.jobs.get(0));
    assertThat(cluster.last().wasEverActive).isFalse();
  }

  @Test
  void secondJobOfAProcessThatThenDiedIsCancelledByAnother() throws Exception {
    submit(slow);
    FakeJob running = cluster.last();
    FakeJob stray = (FakeJob) cluster.deploy(running.deployment(), getClass().getClassLoader());
    Collections.reverse(cluster.jobs);
    assertThat(other.getTopologySummaryByName("a").get_status()).isEqualTo("ACTIVE");

    other.tidy();

    await().until(stray.termination()::isDone);
    other.awaitPending();
    assertOnlyJobIs(running);
  }

  private interface Step {
    void run() throws Exception;
  }

  private void standStillWhile(Step meanwhile) {
    cluster.beforeDeploy =
        deployment -> {
          cluster.beforeDeploy = next -> {};
          loseLeasesAnd(meanwhile);
        };
  }

  /** The next process deletes the files of leases that have run out. */
  private void loseLeasesAnd(Step meanwhile) {
    try {
      cluster.storage().delete("claims");
      meanwhile.run();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private void finishElsewhere() {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              other.tidy();
              return other.getTopologySummaryByName("a").get_status().equals("ACTIVE");
            });
  }

  private static void submit(GaleNimbus nimbus) throws Exception {
    nimbus.submitTopology("a", "", "{}", wordCount());
  }

  private void rebalance() throws Exception {
    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(0);
    options.set_num_workers(2);
    slow.rebalance("a", options);
    slow.awaitPending();
  }

  private void assertOnlyJobIs(FakeJob job) throws Exception {
    assertThat(cluster.jobs()).containsExactly(job);
    assertThat(other.getTopologySummaryByName("a").get_status()).isEqualTo("ACTIVE");
    assertThat(new StoredJars(cluster.storage()).fetch(job.deployment().id())).isPresent();
  }
}
