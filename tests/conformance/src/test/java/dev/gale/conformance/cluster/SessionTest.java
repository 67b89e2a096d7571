package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.GaleServer;
import dev.gale.conformance.engine.SessionEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import dev.gale.nimbus.logs.Log;
import dev.gale.secrets.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_CLUSTER)
@Isolated("It looks at all uploads and jobs")
@Execution(ExecutionMode.SAME_THREAD)
class SessionTest extends ConformanceTest {

  private SessionEngine session() {
    return (SessionEngine) engine();
  }

  private void deployWithoutJars(String name, int workers) {
    try (Cluster cluster = session().connect()) {
      cluster.deploy(
          new Deployment(
              name,
              name,
              workers,
              List.of(),
              ClassPath.INHERITED,
              WorkerSetup.DEFAULT,
              new byte[0],
              new byte[0]),
          getClass().getClassLoader());
    }
  }

  @Test
  void anotherClientFindsATopologyReadsItsLogAndSeesItEnd() throws Exception {
    Probe<String> summary = new Probe<>();
    conf.setNumWorkers(3);
    builder.setSpout("spout", Spouts.summarizing(5000, summary));
    builder
        .setBolt(
            "bolt",
            Bolts.acking()
                .onPrepare(
                    task ->
                        LoggerFactory.getLogger("com.acme")
                            .warn("Bolt {} ready", task.index(), new IOException("detail"))),
            3)
        .shuffleGrouping("spout");
    RunningTopology topology = submit();
    assertThat(summary.awaitFirst()).isEqualTo("5000 acked");
    assertThat(session().rest().get("/jars").path("files")).isEmpty();
    topology.deactivate();
    Path recoveryFolder = session().recoveryFolderOf(topology.name());
    assertThat(recoveryFolder.resolve("gale-control.v1")).exists();

    try (Cluster cluster = session().connect()) {
      assertThat(cluster.jobs())
          .extracting(job -> job.deployment().id())
          .containsExactly(topology.id());
      Job job = cluster.jobs().get(0);
      eventually(
          () -> {
            List<String> lines = new ArrayList<>();
            Log.of(
                    cluster.logs().list(name -> name.isOf(job.deployment().id()), lines::add),
                    Secrets.UNKNOWN,
                    lines::add)
                .read(LogQuery.ALL, entry -> lines.add(entry.text()));
            assertThat(String.join("\n", lines))
                .contains("Bolt 0 ready", "Bolt 1 ready", "Bolt 2 ready", "IOException: detail")
                .doesNotContain("TaskExecutor");
          });

      topology.kill(0);

      job.termination().get(2, TimeUnit.MINUTES);
      assertThat(cluster.jobs()).isEmpty();
    }
    eventually(() -> assertThat(recoveryFolder).doesNotExist());
  }

  @Test
  void serverInFrontShowsTheSlowBoltAndProfilesIt(@TempDir Path galeDir) throws Exception {
    try (GaleServer server = new GaleServer(galeDir, session().rest().address())) {
      conf.setMaxSpoutPending(50);
      builder.setSpout("spout", Spouts.tracked(1_000_000));
      builder
          .setBolt(
              "slow",
              new ScriptedBolt(
                  (task, input) -> {
                    Thread.sleep(20);
                    task.out().ack(input);
                  }))
          .setNumTasks(2)
          .shuffleGrouping("spout");
      String page = "/topology/" + submit().id();

      eventually(
          () ->
              assertThat(server.get("/topologies").at("/0/bottleneck").asText()).isEqualTo("slow"));
      assertThat(server.get(page).path("ackRate").asDouble()).isPositive();
      assertThat(server.get(page + "/flink").path("url").asText())
          .startsWith(session().rest().address());
      server.post(page + "/profile/2");
      eventually(() -> assertThat(server.get(page + "/actions").at("/0").has("endedAt")).isTrue());
      assertThat(server.get(page + "/actions").toString())
          .contains("io-bound", "Raise its executors from 1 to 2");
    }
  }

  @Test
  void jobThatCannotStartSaysWhyAndLeavesNothing() {
    String name = freshName();

    assertThatThrownBy(() -> deployWithoutJars(name, 2))
        .hasMessageContainingAll("could not start " + name, "No Gale runtime");

    assertThat(session().rest().get(session().jobPath(name)).path("state").asText())
        .isEqualTo("CANCELED");
    assertThat(session().rest().get("/jars").path("files")).isEmpty();
  }

  @Test
  void tooFewSlotsAreRefused() {
    assertThatThrownBy(() -> deployWithoutJars("wide", 25))
        .hasMessageContaining("of its 24 slots free, but wide needs 25");
  }
}
