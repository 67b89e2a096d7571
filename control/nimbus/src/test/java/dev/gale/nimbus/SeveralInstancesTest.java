package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.jars.StoredJars;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.junit.jupiter.api.Test;

/** No instance knows anything that the next cannot find out. */
class SeveralInstancesTest {
  private final FakeCluster cluster = new FakeCluster();

  SeveralInstancesTest() {
    cluster.hosting = Hosting.SESSION;
  }

  @Test
  void topologyOutlivesItsSubmitterAndOthersControlIt() throws Exception {
    submit();
    cluster.newNimbus().deactivate("a");
    cluster.newNimbus().uploadNewCredentials("a", new Credentials(Map.of("k", "v")));

    assertThat(status()).isEqualTo("INACTIVE");
    assertThat(cluster.last().control.credentials()).containsEntry("k", "v");
    assertThatThrownBy(this::submit).isInstanceOf(AlreadyAliveException.class);
  }

  @Test
  void killThatItsProcessLeftIsShownAndThenFinished() throws Exception {
    submit();
    try (GaleNimbus killer = cluster.newNimbus()) {
      killer.killTopologyWithOpts("a", after(3600));
    }
    GaleNimbus early = cluster.newNimbus();
    assertThat(early.getTopologySummaryByName("a").get_status()).isEqualTo("KILLED");
    assertThatThrownBy(() -> early.activate("a")).hasMessageContaining("being killed");
    early.adoptPending(topology -> true);
    early.awaitPending();
    early.close();
    assertThat(cluster.jobs()).hasSize(1);

    cluster.last().control = cluster.last().control.killedAt(Instant.EPOCH);
    GaleNimbus late = cluster.newNimbus();
    late.getTopologySummaries();
    late.getTopologyInfoByName("a");
    late.awaitPending();
    assertThat(cluster.jobs()).as("after mere reads").hasSize(1);

    late.adoptPending(topology -> true);
    late.awaitPending();
    assertThat(cluster.jobs()).isEmpty();
    assertThat(cluster.storage().files).isEmpty();
  }

  @Test
  void overdueKillFreesTheNameForATopologyWithANewId() throws Exception {
    submit();
    cluster.last().control = cluster.last().control.killedAt(Instant.EPOCH);
    submit();
    assertThat(cluster.jobs()).containsExactly(cluster.last());
    assertThat(cluster.jobs).extracting(job -> job.deployment().id()).doesNotHaveDuplicates();
  }

  @Test
  void ofSubmitsAtTheSameMomentOneWins() throws Exception {
    Callable<Boolean> submit =
        () -> {
          try {
            submit();
            return true;
          } catch (AlreadyAliveException lost) {
            return false;
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    int won = 0;
    for (var outcome : threads.invokeAll(Collections.nCopies(4, submit))) {
      won += outcome.get() ? 1 : 0;
    }
    threads.shutdown();
    assertThat(won).isEqualTo(1);
    assertThat(cluster.jobs).hasSize(1);
  }

  @Test
  void failedSubmitLeavesNoFiles() {
    cluster.beforeDeploy =
        deployment -> {
          throw new ClusterException("no slots", null);
        };
    assertThatThrownBy(this::submit).hasMessage("no slots");
    assertThat(cluster.storage().files).isEmpty();
  }

  @Test
  void filesGoWhenAWatchedJobFails() throws Exception {
    cluster.newNimbus().submitTopology("a", "", "{}", wordCount());
    assertThat(cluster.storage().list("topologies")).hasSize(1);
    cluster.last().termination().completeExceptionally(new IllegalStateException("lost"));
    await().until(cluster.storage().files::isEmpty);
  }

  @Test
  void filesOfAJobThatEndedUnseenGoOnlyAfterAWhile() throws Exception {
    StoredJars jars = new StoredJars(cluster.storage());
    jars.save("gone", List.of(), List.of("dep-gone.jar"));
    jars.save("back", List.of(), List.of("dep-back.jar"));
    Instant later = Instant.EPOCH.plus(Duration.ofHours(1));
    jars.sweep(List.of(), Instant.EPOCH);
    jars.sweep(List.of("back"), Instant.EPOCH.plusSeconds(1));
    assertThat(jars.fetch("gone")).isPresent();

    assertThat(jars.sweep(List.of(), later)).containsExactly("dep-gone.jar");
    assertThat(jars.fetch("gone")).isEmpty();
    assertThat(jars.fetch("back")).isPresent();
  }

  @Test
  void killWorksWhileTheStorageIsDown() throws Exception {
    submit();
    cluster.storage().isDown = true;
    GaleNimbus nimbus = cluster.newNimbus();
    nimbus.killTopologyWithOpts("a", after(0));
    nimbus.awaitPending();
    assertThat(cluster.jobs()).isEmpty();
  }

  @Test
  void logLevelsAreMergedRemovedAndChecked() throws Exception {
    submit();
    String id = cluster.last().deployment().id();
    cluster.newNimbus().setLogConfig(id, change("ROOT", LogLevelAction.UPDATE, "warn"));
    cluster.newNimbus().setLogConfig(id, change("com.acme", LogLevelAction.UPDATE, "DEBUG"));
    cluster.newNimbus().setLogConfig(id, change("com.acme", LogLevelAction.REMOVE, null));

    Map<String, LogLevel> levels = cluster.newNimbus().getLogConfig(id).get_named_logger_level();
    assertThat(levels).containsOnlyKeys("ROOT");
    assertThat(levels.get("ROOT").get_target_log_level()).isEqualTo("WARN");
    assertThatThrownBy(
            () -> cluster.newNimbus().setLogConfig(id, change("x", LogLevelAction.UPDATE, "LOUD")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("LOUD is not a log level");
  }

  private static LogConfig change(String logger, LogLevelAction action, String target) {
    LogLevel level = new LogLevel(action);
    level.set_target_log_level(target);
    LogConfig config = new LogConfig();
    config.put_to_named_logger_level(logger, level);
    return config;
  }

  private void submit() throws Exception {
    try (GaleNimbus nimbus = cluster.newNimbus()) {
      nimbus.submitTopology("a", "", "{}", wordCount());
    }
  }

  private String status() throws Exception {
    return cluster.newNimbus().getTopologySummaryByName("a").get_status();
  }
}
