package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.GaleCommand;
import dev.gale.conformance.engine.SuiteJar;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** {@code gale cluster} itself, on clusters apart from the engine's. */
@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@Isolated("Starting a cluster takes all of a small machine")
@Execution(ExecutionMode.SAME_THREAD)
class ClusterCommandTest {
  private static final String QUICK_JVMS = "-Denv.java.opts.all=-XX:TieredStopAtLevel=1";

  @TempDir Path directory;
  private GaleCommand gale;

  /** Takes the id of a probe for its spout's calls. */
  public static final class Main {
    public static void main(String[] args) throws Exception {
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("spout", Spouts.idle().callsTo(new Probe<>(args[0])));
      StormSubmitter.submitTopology("idle", Map.of(), builder.createTopology());
    }

    private Main() {}
  }

  @BeforeEach
  void chooseGaleDir() {
    gale = new GaleCommand(directory.resolve("gale"));
  }

  @AfterEach
  void stopCluster() throws IOException {
    gale.succeed("cluster", "stop");
  }

  private GaleCommand.Result start(String... options) throws IOException {
    Stream<String> usual =
        Stream.of("cluster", "start", "--port=0", "--flink-port=0", "--taskmanagers=1", QUICK_JVMS);
    return gale.run(Stream.concat(usual, Stream.of(options)).toArray(String[]::new));
  }

  private static int[] threeFreePorts() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket a = new ServerSocket(0, 1, loopback);
        ServerSocket b = new ServerSocket(0, 1, loopback);
        ServerSocket c = new ServerSocket(0, 1, loopback)) {
      return new int[] {a.getLocalPort(), b.getLocalPort(), c.getLocalPort()};
    }
  }

  private void assertNothingIsLeft() throws IOException {
    assertThat(gale.run("cluster", "status").status()).isEqualTo(3);
    assertThat(gale.galeDir().resolve("cluster/client.yaml")).doesNotExist();
    assertThat(gale.galeDir().resolve("cluster/lib")).doesNotExist();
    assertThat(ProcessHandle.allProcesses().map(process -> process.info().commandLine().orElse("")))
        .noneMatch(command -> command.contains(gale.galeDir().toString()));
  }

  @Test
  void topologiesOutliveTheLossOfEveryProcessAndAreClosedByStop() throws Exception {
    int[] ports = threeFreePorts();
    int port = ports[0];
    Path store = directory.resolve("store");
    Path stormYaml =
        Files.writeString(
            directory.resolve("server.yaml"),
            """
            nimbus.thrift.port: %d
            drpc.port: %d
            drpc.invocations.port: %d
            drpc.http.port: -1
            gale.storage.dir: %s
            gale.flink.options: {taskmanager.numberOfTaskSlots: 3}
            """
                .formatted(port, ports[1], ports[2], store));
    Path override =
        Files.writeString(directory.resolve("override.yaml"), "topology.max.spout.pending: 77");
    assertThat(
            gale.succeed(
                "cluster",
                "start",
                "--flink-port=0",
                "--taskmanagers=1",
                QUICK_JVMS,
                "--config=" + stormYaml,
                "--override=" + override))
        .contains("takes submissions on 127.0.0.1:" + port);
    assertThat(start().output()).contains("running already");
    Probe<Call> calls = new Probe<>();
    Path jar = SuiteJar.write(directory.resolve("app.jar"));
    gale.succeed("jar", jar.toString(), Main.class.getName(), calls.id());
    Call.await(calls, "nextTuple");

    gale.succeed("blobstore", "create", "kept", "-f", override.toString(), "--target=local");
    assertThat(store.resolve("blobs")).isNotEmptyDirectory();

    Map<String, Long> pids = gale.pids();
    for (String name :
        List.of("supervisor", "zookeeper", "jobmanager", "taskmanager-1", "server")) {
      ProcessHandle.of(pids.get(name)).orElseThrow().destroyForcibly();
    }
    eventually(() -> assertThat(gale.pids()).isEmpty());
    assertThat(gale.status().at("/waiting/0").asText()).isEqualTo("idle");
    assertThat(gale.succeed("cluster", "start"))
        .contains("was not stopped", "takes submissions on 127.0.0.1:" + port);
    Call.await(calls, "nextTuple", "open", "nextTuple");
    assertThat(gale.status().at("/load/slots").asInt()).isEqualTo(3);
    assertThat(gale.succeed("blobstore", "list")).contains("kept");
    assertThat(gale.galeDir().resolve("cluster/cluster.json"))
        .content()
        .contains("\"--override\", \"" + override);
    gale.succeed("cluster", "stop");

    assertThat(Call.methods(calls))
        .containsSubsequence("open", "open", "deactivate", "close")
        .endsWith("close");
    assertNothingIsLeft();
  }

  @Test
  void portInUseIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      GaleCommand.Result result = start("--flink-port=" + taken.getLocalPort());

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.output()).contains("port " + taken.getLocalPort(), "--flink-port");
    }
    assertNothingIsLeft();
  }

  @Test
  void failedStartSaysWhyAndLeavesNothing() throws IOException {
    GaleCommand.Result result = start("-Denv.java.opts.taskmanager=-XX:+NoSuchFlag");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.output()).contains("taskmanager-1 did not start", "NoSuchFlag");
    assertNothingIsLeft();
  }
}
