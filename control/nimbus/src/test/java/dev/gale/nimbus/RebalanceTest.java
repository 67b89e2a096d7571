package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.control.Control;
import dev.gale.nimbus.FakeCluster.FakeJob;
import dev.gale.nimbus.admission.RebalanceWarnings;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.Fixtures;
import dev.gale.plan.Plan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebalanceTest {
  private static final Map<String, String> SUBMITTED = Map.of("queue", "etl", "memory", "1g");
  private static final Map<String, String> CHANGED = Map.of("queue", "etl", "memory", "2g");

  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();
  private final RebalanceOptions options = new RebalanceOptions();
  private FakeJob first;

  @BeforeEach
  void submitFromAJarThatThenGoes(@TempDir Path directory) throws Exception {
    cluster.hosting = Hosting.DEDICATED;
    cluster.flinkOptions = SUBMITTED;
    Path jar = Files.write(directory.resolve("own.jar"), Fixtures.jarOf("own"));
    ClassPath classPath = new ClassPath(List.of(), List.of(jar.toString()));
    try (var submitter = new GaleNimbus(cluster, classPath, Utils.readDefaultConfig(), Map.of())) {
      submitter.submitTopology("a", "", "{}", wordCount());
    }
    Files.delete(jar);
    first = cluster.last();
    cluster.flinkOptions = Map.of("memory", "2g");
    options.set_wait_secs(0);
    options.set_num_workers(3);
  }

  @Test
  void newJobHasTheOptionsAndKeepsIdTasksJarsAndActivation() throws Exception {
    nimbus.deactivate("a");
    options.put_to_num_executors("count", 9);
    options.set_topology_conf_overrides("{\"topology.max.spout.pending\": 7}");
    options.put_to_topology_resources_overrides("words", Map.of("onheap.memory.mb", 2000.0));
    nimbus.rebalance("a", options);
    nimbus.awaitPending();

    FakeJob second = cluster.last();
    Plan plan = Plan.of(second.submission);
    assertThat(cluster.jobs()).containsExactly(second);
    assertThat(plan.id()).isEqualTo(first.deployment().id());
    assertThat(plan.workers()).isEqualTo(3);
    assertThat(plan.executorsOf("count")).hasSize(4);
    assertThat(plan.taskToComponent()).isEqualTo(Plan.of(first.submission).taskToComponent());
    assertThat(plan.submission().conf()).containsEntry("topology.max.spout.pending", 7);
    assertThat(second.deployment().setup().heapMb()).isEqualTo(2128);
    assertThat(second.flinkOptions()).isEqualTo(CHANGED);
    assertThat(second.jars.get(0)).isEqualTo(first.jars.get(0));
    assertThat(status()).isEqualTo("INACTIVE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nowhere | 1 | {} | no spout or bolt 'nowhere'",
        "count | 0 | {} | must be 1 or more",
        "count | 1 | [] | not a JSON object",
        "count | 1 | {\"topology.debug\": 3} | topology.debug must be",
        "count | 1 | {\"storm.id\": \"x\"} | storm.id cannot change",
        "count | 1 | {\"gale.components\": {\"count\": {\"executors\": 2}}} | changes only",
        "count | 1 | {\"topology.acker.executors\": 5} | ids of other tasks",
        "count | 1 | {\"topology.auto.task.hooks\": [\"no.Such\"]} | class no.Such",
        "count | 1 | {\"topology.blobstore.map\": {\"k\": {}}} | needs the blob 'k'"
      })
  void badOptionsStopNothing(String component, int executors, String conf, String message)
      throws Exception {
    options.put_to_num_executors(component, executors);
    options.set_topology_conf_overrides(conf);
    assertRefused(message);
  }

  @Test
  void oneSpoutsMaxPendingCanChange() throws Exception {
    options.set_topology_conf_overrides(
        "{\"gale.components\": {\"words\": {\"topology.max.spout.pending\": 9}}}");
    nimbus.rebalance("a", options);
    nimbus.awaitPending();

    assertThat(ComponentConf.of(Plan.of(cluster.last().submission), "words"))
        .containsEntry("topology.max.spout.pending", 9)
        .doesNotContainKey("gale.components");
  }

  @Test
  void tooFewSlotsStopNothing() throws Exception {
    cluster.slots = 2;
    assertThatThrownBy(() -> nimbus.rebalance("a", options)).hasMessage("too few slots");
    assertThat(status()).isEqualTo("ACTIVE");
    assertThat(cluster.jobs()).containsExactly(first);
  }

  @Test
  void moreExecutorsThanTasksAreWarnedOf() throws Exception {
    options.set_num_executors(Map.of("count", 5, "words", 1));
    assertThat(RebalanceWarnings.of(options, nimbus.getTopologyInfoByName("a")))
        .singleElement()
        .asString()
        .contains("'count'", "which is 4");
  }

  @Test
  void rebalanceThatCanGetNothingOfWhatItAsksForIsRefused() throws Exception {
    cluster.flinkOptions = Map.of();
    options.unset_num_workers();
    options.put_to_num_executors("words", 2);
    assertRefused("would change nothing. The executors of 'words' stop at its number of tasks");

    options.set_num_executors(Map.of("__acker", 3));
    assertRefused("would change nothing. The executors of __acker");

    options.unset_num_executors();
    options.set_num_workers(50);
    nimbus.rebalance("a", options);
    nimbus.awaitPending();
    first = cluster.last();
    options.set_num_workers(60);
    assertRefused("would change nothing. The workers stop at");
  }

  @Test
  void rebalanceThatAsksForNothingRestarts() throws Exception {
    cluster.flinkOptions = Map.of();
    options.unset_num_workers();
    nimbus.rebalance("a", options);
    nimbus.awaitPending();

    assertThat(cluster.jobs()).hasSize(1).doesNotContain(first);
  }

  @ParameterizedTest
  @CsvSource({"DRAINING, 3", "STOPPING, 3", "STARTING, 3", "UNDOING, 1"})
  void anotherInstanceGoesOnFromTheStoredPhase(Rebalance.Phase phase, int workers)
      throws Exception {
    options.set_wait_secs(3600);
    nimbus.rebalance("a", options);
    nimbus.close();
    Rebalance record = storedAsOverdue().in(phase);
    if (phase.compareTo(Rebalance.Phase.STARTING) >= 0) {
      first.cancel();
    }
    record.save(cluster.storage());

    finishElsewhere();

    assertThat(cluster.jobs()).containsExactly(cluster.last()).doesNotContain(first);
    assertThat(cluster.last().deployment().workers()).isEqualTo(workers);
    assertThat(status()).isEqualTo("ACTIVE");
  }

  @Test
  void restoreIsShownAndAKillDoesNotWaitForIt() throws Exception {
    CompletableFuture<FakeJob> restoring = new CompletableFuture<>();
    cluster.afterDeploy =
        job -> {
          job.restoreProgress = Optional.of("1 of 3 workers are done");
          restoring.complete(job);
          job.termination().join();
          throw new ClusterException("cancelled before it started", null);
        };
    nimbus.rebalance("a", options);
    restoring.get(60, TimeUnit.SECONDS);
    assertThat(nimbus.getTopologySummaryByName("a").get_sched_status()).contains("1 of 3");

    nimbus.killTopology("a");

    assertThatThrownBy(nimbus::awaitPending).hasMessageContaining("was killed during");
    assertThat(cluster.jobs).hasSize(2);
    assertThat(nimbus.getTopologySummaries()).isEmpty();
    assertThat(cluster.storage().files).isEmpty();
  }

  @Test
  void missingJarsStopNothing() throws Exception {
    cluster.storage().delete("topologies");
    assertRefused("not in the storage");
  }

  @Test
  void oldPlanRunsAgainIfTheNewCannotStart() throws Exception {
    refuseMoreWorkersThan(1);
    nimbus.rebalance("a", options);
    assertThatThrownBy(nimbus::awaitPending).hasMessageContainingAll("as before", "no slots");

    assertThat(cluster.last().deployment().workers()).isEqualTo(1);
    assertThat(cluster.last().flinkOptions()).isEqualTo(SUBMITTED);
    assertThat(status()).isEqualTo("ACTIVE");
    assertThat(nimbus.getTopologySummaryByName("a").get_sched_status()).contains("no slots");
  }

  @Test
  void topologyWithNoJobKeepsItsNameUntilAnotherInstanceStartsIt() throws Exception {
    refuseMoreWorkersThan(0);
    nimbus.rebalance("a", options);
    assertThatThrownBy(nimbus::awaitPending).hasMessageContaining("is down");
    assertThatThrownBy(() -> nimbus.submitTopology("a", "", "{}", wordCount()))
        .isInstanceOf(AlreadyAliveException.class);
    nimbus.close();

    refuseMoreWorkersThan(3);
    GaleNimbus next = cluster.newNimbus();
    next.adoptPending(topology -> true);
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> next.getTopologySummaryByName("a").get_status().equals("ACTIVE"));
    assertThat(cluster.jobs()).hasSize(1);
    assertThat(cluster.last().deployment().workers()).isEqualTo(3);
    assertThat(cluster.last().flinkOptions()).isEqualTo(CHANGED);
  }

  @Test
  void anotherInstanceFinishesWithTheCredentialsUploadedMeanwhile() throws Exception {
    options.set_wait_secs(3600);
    nimbus.rebalance("a", options);
    nimbus.uploadNewCredentials("a", new Credentials(Map.of("k", "v")));
    assertThat(status()).isEqualTo("REBALANCING");
    assertThat(first.control.active()).isFalse();
    assertThatThrownBy(() -> nimbus.activate("a")).hasMessageContaining("is rebalancing");
    nimbus.close();

    storedAsOverdue().save(cluster.storage());
    finishElsewhere();
    assertThat(cluster.last().control).isEqualTo(new Control(true, Map.of("k", "v")));
  }

  @Test
  void recordLeftBehindStartsNoSecondJob() throws Exception {
    options.set_wait_secs(3600);
    nimbus.rebalance("a", options);
    nimbus.close();
    Rebalance record = storedAsOverdue();
    for (int i = 0; i < 2; i++) {
      record.save(cluster.storage());
      finishElsewhere();
    }
    assertThat(cluster.jobs).hasSize(2);
    assertThat(status()).isEqualTo("ACTIVE");
  }

  @Test
  void killCallsItOff() throws Exception {
    options.set_wait_secs(3600);
    nimbus.rebalance("a", options);
    nimbus.killTopologyWithOpts("a", after(0));
    nimbus.awaitPending();
    assertThat(nimbus.getTopologySummaries()).isEmpty();
    assertThat(cluster.storage().files).isEmpty();
  }

  private Rebalance storedAsOverdue() throws Exception {
    Rebalance stored = Rebalance.loadAll(cluster.storage()).byId().get(first.deployment().id());
    return new Rebalance(
        stored.id(),
        stored.name(),
        Instant.EPOCH,
        stored.oldJobMillis(),
        stored.previous(),
        stored.next(),
        stored.previousOptions(),
        stored.nextOptions(),
        stored.control(),
        stored.stateTransfer(),
        stored.phase());
  }

  private void finishElsewhere() throws Exception {
    try (GaleNimbus other = cluster.newNimbus()) {
      other.tidy();
      other.awaitPending();
    }
  }

  private void refuseMoreWorkersThan(int slots) {
    cluster.beforeDeploy =
        deployment -> {
          if (deployment.workers() > slots) {
            throw new ClusterException("no slots", null);
          }
        };
  }

  private void assertRefused(String message) throws Exception {
    assertThatThrownBy(() -> nimbus.rebalance("a", options))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining(message);
    assertThat(status()).isEqualTo("ACTIVE");
    assertThat(cluster.jobs()).containsExactly(first);
  }

  private String status() throws Exception {
    return nimbus.getTopologySummaryByName("a").get_status();
  }
}
