package dev.gale.e2e.server;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Unchanged storm-client jars, each in a process of its own, submit to the server. */
class StockClientIT {
  private static final int DEADLINE_SECONDS = 90;

  private static EmbeddedServer server;
  private static ServerCnxnFactory zooKeeper;

  @TempDir Path results;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    File data = directory.resolve("zookeeper").toFile();
    zooKeeper =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    zooKeeper.startup(new ZooKeeperServer(data, data, 2000));
    server =
        new EmbeddedServer(
            directory,
            Map.of(
                "storm.zookeeper.servers",
                List.of("127.0.0.1"),
                "storm.zookeeper.port",
                zooKeeper.getLocalPort()));
  }

  @AfterEach
  void killAll() throws Exception {
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    for (TopologySummary topology : server.nimbus.getTopologySummaries()) {
      server.nimbus.killTopologyWithOpts(topology.get_name(), now);
    }
    server.nimbus.awaitPending();
  }

  @AfterAll
  static void stop() {
    server.close();
    zooKeeper.shutdown();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.5.0", "2.6.0", "2.8.3"})
  void basicWindowedAndStatefulBoltsRun(String version) throws Exception {
    assertThat(submit(version, "bolts")).as(console()).isZero();
    awaitSums("basic", "windowed", "stateful");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.5.0", "2.6.0", "2.8.3"})
  void tridentRuns(String version) throws Exception {
    assertThat(submit(version, "trident")).as(console()).isZero();
    awaitSums("trident");
  }

  /** That version's own two jars, on the libraries of the one that Gale runs. */
  private static List<String> classPathOf(String version) throws Exception {
    List<String> jars = new ArrayList<>();
    jars.add("target/clients/storm-client-" + version + ".jar");
    jars.add("target/clients/storm-shaded-deps-" + version + ".jar");
    EmbeddedServer.platform().stream()
        .filter(jar -> !Path.of(jar).getFileName().toString().contains("storm"))
        .forEach(jars::add);
    jars.add(
        Path.of(Logger.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString());
    jars.add(EmbeddedServer.FIXTURES.toString());
    return jars;
  }

  private int submit(String version, String kind) throws Exception {
    Process client =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPathOf(version)),
                "-Dstorm.jar=" + EmbeddedServer.FIXTURES,
                "-Dstorm.options=nimbus.thrift.port=%d,transactional.zookeeper.root=/%s"
                    .formatted(server.port(), results.getFileName()),
                "com.acme.stock.Submitter",
                kind,
                kind,
                results.toString())
            .redirectErrorStream(true)
            .redirectOutput(results.resolve("console").toFile())
            .start();
    try {
      assertThat(client.waitFor(DEADLINE_SECONDS, SECONDS)).as(console()).isTrue();
      return client.exitValue();
    } finally {
      client.destroyForcibly();
    }
  }

  private String console() throws Exception {
    return Files.readString(results.resolve("console"));
  }

  private void awaitSums(String... bolts) {
    for (String bolt : bolts) {
      await()
          .atMost(DEADLINE_SECONDS, SECONDS)
          .untilAsserted(() -> assertThat(results.resolve(bolt)).hasContent("55"));
    }
  }
}
