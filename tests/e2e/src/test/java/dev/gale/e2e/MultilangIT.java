package dev.gale.e2e;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransport;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Topologies with no Java of the user's: Flux with its shell wrappers, and {@code gale shell}. */
class MultilangIT {
  private static final String FLUX = "org.apache.storm.flux.Flux";
  private static final Path FLUX_JAR = Path.of("target/bundled/flux-core.jar").toAbsolutePath();
  private static final Path SOURCES = Path.of("src/main/resources").toAbsolutePath();
  private static final Map<String, String> ENVIRONMENT = Map.of("INTERPRETER", "python3");
  private static final String ACKED = "Received ack for - 0";

  @TempDir Path dir;

  @Test
  void fluxRunsEmbeddedAndCtrlCEndsEvenAFrozenChild() throws Exception {
    Object[] line = {
      "jar",
      FLUX_JAR,
      FLUX,
      "--local",
      "-e",
      "--filter",
      SOURCES.resolve("flux/words.properties"),
      SOURCES.resolve("flux/words.yaml"),
      "-c",
      "topology.workers=2",
      "-s",
      1000
    };
    try (Gale gale = new Gale(dir, ENVIRONMENT, line)) {
      gale.awaitConsole("Topology Name: fluxed", "LogInfoBolt: source: split", ACKED);
      assertThat(gale.console()).doesNotContain("Launched subprocess");
      List<ProcessHandle> children =
          ProcessHandle.of(gale.pid()).orElseThrow().descendants().toList();
      assertThat(children).contains(freezeSpoutNamedIn(gale.console()));

      assertThat(gale.stopWith("INT")).isEqualTo(130);
      eventually(() -> assertThat(children).noneMatch(MultilangIT::runs));
      assertThat(gale.console()).doesNotContain("crashed");
    }
  }

  @Test
  void fluxAndGaleShellSubmitToAClusterWhoseKilledTaskManagerLeavesNoChild() throws Exception {
    Shell gale = new Shell(dir, ENVIRONMENT);
    Path scripts = SOURCES.resolve("resources");
    assertThat(gale.fails(1, "shell", scripts, "echo")).contains("needs a server");
    gale.ok(
        "cluster", "start", Gale.QUICK_JVMS, "--taskmanagers", 1, "--port", 0, "--flink-port", 0);
    try {
      String[] given = gale.ok("shell", scripts, "echo", "a b", "-m").strip().split(" ", -1);
      assertThat(given).hasSize(6).startsWith("a", "b", "-m", "127.0.0.1");
      runWords(given[3], Integer.parseInt(given[4]), given[5]);
      assertThat(gale.run("shell", scripts, "sh", "--", "-c", "exit 7").status()).isEqualTo(7);

      assertThat(
              gale.ok(
                  "jar",
                  Gale.FIXTURES,
                  FLUX,
                  "--remote",
                  "-R",
                  "/flux/words.yaml",
                  "-e",
                  "-f",
                  "/flux/words.properties",
                  "--jars",
                  FLUX_JAR))
          .contains("Finished submitting topology: fluxed");
      eventually(() -> assertThat(gale.ok("logs", "fluxed")).contains(ACKED));
      ProcessHandle spout = freezeSpoutNamedIn(gale.ok("logs", "fluxed"));
      String status = gale.ok("cluster", "status");
      Matcher pid = Pattern.compile("taskmanager-1.*process (\\d+)").matcher(status);
      assertThat(pid.find()).as(status).isTrue();
      ProcessHandle taskManager = ProcessHandle.of(Long.parseLong(pid.group(1))).orElseThrow();
      List<ProcessHandle> children = taskManager.descendants().toList();
      assertThat(children).contains(spout);

      taskManager.destroyForcibly();
      eventually(() -> assertThat(children).noneMatch(MultilangIT::runs));
    } finally {
      gale.ok("cluster", "stop");
    }
  }

  /** Does what the program of {@code gale shell} is there for. */
  private static void runWords(String host, int port, String jar) throws Exception {
    SpoutSpec words =
        new SpoutSpec(
            ComponentObject.shell(new ShellComponent("python3", "words.py")),
            new ComponentCommon(Map.of(), Map.of("default", Thrift.outputFields(List.of("word")))));
    try (TTransport socket = new TFramedTransport(new TSocket(host, port))) {
      socket.open();
      Nimbus.Client nimbus = new Nimbus.Client(new TBinaryProtocol(socket));
      nimbus.submitTopology(
          "words",
          jar,
          "{\"topology.message.timeout.secs\": 1}",
          new StormTopology(Map.of("words", words), Map.of(), Map.of()));
      String id = nimbus.getTopologySummaryByName("words").get_id();
      eventually(
          () ->
              assertThat(
                      nimbus
                          .getTopologyPageInfo(id, ":all-time", false)
                          .get_topology_stats()
                          .get_window_to_emitted())
                  .containsEntry("600", 3L));
      nimbus.killTopology("words");
    }
  }

  private static ProcessHandle freezeSpoutNamedIn(String log) throws Exception {
    Matcher pid = Pattern.compile("ShellLog pid:(\\d+), name:sentences").matcher(log);
    assertThat(pid.find()).as(log).isTrue();
    assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + pid.group(1)).start().waitFor())
        .isZero();
    return ProcessHandle.of(Long.parseLong(pid.group(1))).orElseThrow();
  }

  /** A process that has ended but is not yet reaped has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Gale.DEADLINE_SECONDS, SECONDS).untilAsserted(assertion);
  }
}
