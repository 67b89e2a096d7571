package dev.gale.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two masters and a third machine, with Gale's own ZooKeeper on all three. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MachinesIT {
  private static final ConditionFactory PATIENTLY =
      await()
          .atMost(Duration.ofSeconds(2L * Gale.DEADLINE_SECONDS))
          .pollInterval(Duration.ofSeconds(1));
  private static final char[] PASSWORD = "unguarded".toCharArray();
  private static final List<Host> hosts = new ArrayList<>();

  @TempDir static Path dir;
  private static Path stormYaml;
  private static Shell alice;
  private static Inbox queue;
  private static String id;

  @BeforeAll
  static void startClusterAndSubmit() throws Exception {
    Path conf = Files.createDirectories(dir.resolve("conf"));
    String network = Host.newNetwork();
    for (int i = 1; i <= 3; i++) {
      hosts.add(new Host(network + i, dir, conf));
    }
    stormYaml =
        Files.writeString(
            conf.resolve("storm.yaml"),
            """
            nimbus.seeds: [NET1, NET2]
            gale.zookeeper.servers: [NET1, NET2, NET3]
            gale.storage.dir: %s
            gale.owner.limits: {"*": {heap.mb: 3000}}
            """
                .replace("NET", network)
                .formatted(dir.resolve("shared")));
    first().gale().ok("cluster", "init");
    for (Host host : hosts) {
      host.run();
    }
    first().gale().ok("cluster", "add-user", "alice", dir.resolve("alice"));
    alice =
        new Shell(
            Files.createDirectories(dir.resolve("laptop")),
            Map.of("STORM_CONF_DIR", dir.resolve("alice").toString()));
    awaitWhole();
    queue = new Inbox(dir.resolve("queue"));
    alice.ok("jar", Gale.FIXTURES, "com.acme.FileQueue", queue.folder());
    queue.sendAndAwaitAcks(PATIENTLY);
    id = listed().at("/0/id").asText();
  }

  @AfterAll
  static void cutThePower() throws IOException {
    for (Host host : hosts) {
      host.close();
    }
  }

  @Test
  @Order(1)
  void dashboardShowsAUserHerWorkersOnDifferentMachines() throws Exception {
    JsonNode page = page("/api/v1/topology/" + id);

    assertThat(page.path("workers").findValuesAsText("host")).hasSize(2).doesNotHaveDuplicates();
    assertThat(listed().at("/0/owner").asText()).isEqualTo("CN=alice");
  }

  @Test
  @Order(2)
  void everyPortOffLoopbackTurnsAwayAClientWithNoKey() throws Exception {
    List<Integer> ports = new ArrayList<>();
    for (ProcessHandle daemon : first().daemons().values()) {
      ports.addAll(new Exposure(daemon.pid()).portsOffLoopback());
    }
    assertThat(ports).contains(6120, 6121, 6122, 6181, 6183, 6628, 8443);

    for (int port : ports) {
      assertThatThrownBy(() -> shakeHands(port, null))
          .as("port " + port)
          .isInstanceOf(IOException.class);
      if (port == 6628 || port == 8443) {
        shakeHands(port, "alice/user.p12");
      } else {
        shakeHands(port, "conf/keys/machine.p12");
        assertThatThrownBy(() -> shakeHands(port, "alice/user.p12"))
            .isInstanceOf(IOException.class);
      }
    }
  }

  @Test
  @Order(3)
  void tridentKeepsItsBatchesInTheClustersZooKeeper() throws Exception {
    alice.ok("jar", Gale.FIXTURES, "com.acme.Batches", "ids");

    PATIENTLY.untilAsserted(
        () -> assertThat(hosts.get(2).gale().ok("logs", "batches")).contains("batch 3"));
    alice.ok("kill", "batches", "-w", 0);
  }

  @Test
  @Order(4)
  void anOwnerIsHeldToHerLimitAndAllThatSheDoesIsNoted() throws Exception {
    assertThat(alice.fails(1, "rebalance", "queue", "-t", "{\"worker.heap.memory.mb\": 1600}"))
        .contains("3200 MB of heap", "CN=alice", "3000");

    List<String> noted = new ArrayList<>();
    for (File day : first().file("../audit").toFile().listFiles()) {
      for (String line : Files.readAllLines(day.toPath())) {
        JsonNode entry = new ObjectMapper().readTree(line);
        noted.add(
            Stream.of("user", "action", "subject", "outcome")
                .map(field -> entry.path(field).asText())
                .collect(joining(" ")));
      }
    }
    assertThat(noted)
        .contains(
            "CN=alice submitTopology queue allowed",
            "CN=alice killTopology batches allowed",
            "CN=alice rebalance queue failed");
  }

  @Test
  @Order(5)
  void aNewSupervisorTakesOverTheDaemons() throws Exception {
    Host third = hosts.get(2);
    Map<String, ProcessHandle> daemons = third.daemons();
    third.killSupervisor();
    assertThat(third.status().path("state").asText()).isEqualTo("degraded");

    third.run();

    PATIENTLY.until(() -> third.status().path("state").asText().equals("running"));
    assertThat(third.daemons()).isEqualTo(daemons).containsOnlyKeys("zookeeper", "taskmanager-1");
  }

  @Test
  @Order(6)
  void theLeadersMachineIsLostAndNoMessageWithIt() throws Exception {
    Host leader =
        hosts.get(first().status().path("leader").asText().equals(first().address()) ? 0 : 1);
    queue.send();

    leader.close();

    queue.sendAndAwaitAcks(PATIENTLY);
    assertThat(listed().at("/0/id").asText()).isEqualTo(id);
    leader.run();
    awaitWhole();
  }

  @Test
  @Order(7)
  @Tag("long")
  void aDrainedMachineHasNoWorker() throws Exception {
    String busy = page("/api/v1/topology/" + id).at("/workers/0/host").asText();
    assertThat(first().gale().fails(1, "cluster", "drain", "elsewhere")).contains(busy);
    queue.send();

    first().gale().ok("cluster", "drain", busy);

    queue.sendAndAwaitAcks(PATIENTLY);
    PATIENTLY.untilAsserted(
        () ->
            assertThat(page("/api/v1/topology/" + id).path("workers").findValuesAsText("host"))
                .hasSize(2)
                .doesNotContain(busy));
    assertThat(first().gale().ok("cluster", "status")).containsPattern(busy + " .*drained");
    first().gale().ok("cluster", "undrain", busy);
  }

  @Test
  @Order(8)
  @Tag("long")
  void restartRollsAndAppliesANewSetting() throws Exception {
    Files.writeString(stormYaml, "acme.region: west\n", StandardOpenOption.APPEND);
    List<ProcessHandle> before = new ArrayList<>();
    for (Host host : hosts) {
      before.addAll(host.daemons().values());
    }
    queue.send();

    try (Shell.Running restart = first().gale().start("cluster", "restart")) {
      PATIENTLY.until(() -> !restart.process().isAlive());
      Shell.Result result = restart.end();
      assertThat(result.status()).as(result.toString()).isZero();
    }

    queue.sendAndAwaitAcks(PATIENTLY);
    assertThat(before).hasSize(10).noneMatch(ProcessHandle::isAlive);
    assertThat(page("/api/v1/topology/" + id).at("/configuration/acme.region").asText())
        .isEqualTo("west");
  }

  private static Host first() {
    return hosts.get(0);
  }

  private static void awaitWhole() {
    for (Host master : hosts.subList(0, 2)) {
      PATIENTLY.untilAsserted(
          () -> {
            JsonNode status = master.status();
            assertThat(status.path("state").asText()).as(status.toString()).isEqualTo("running");
            assertThat(status.at("/load/taskManagers").asInt()).isEqualTo(3);
          });
    }
  }

  private static JsonNode listed() throws Exception {
    return new ObjectMapper().readTree(alice.ok("list", "--json"));
  }

  /** As Alice's browser, which checks the server's name against its certificate. */
  private static JsonNode page(String path) throws Exception {
    HttpClient browser = HttpClient.newBuilder().sslContext(tls("alice/user.p12")).build();
    return new Web(browser, "https://" + hosts.get(1).address() + ":8443", List.of()).json(path);
  }

  /** In TLS 1.2 a handshake ends only once the server has accepted the client. */
  private static void shakeHands(int port, String keyFile) throws Exception {
    try (var socket =
        (SSLSocket) tls(keyFile).getSocketFactory().createSocket(first().address(), port)) {
      socket.setEnabledProtocols(new String[] {"TLSv1.2"});
      socket.setSoTimeout(Gale.DEADLINE_SECONDS * 1000);
      socket.startHandshake();
    }
  }

  /** It trusts the machines too, so that only the server can refuse a handshake. */
  private static SSLContext tls(String keyFile) throws Exception {
    KeyStore trusted = store("alice/trust.p12");
    trusted.setCertificateEntry(
        "machine", store("conf/keys/machine.p12").getCertificate("machine"));
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(keyFile == null ? null : store(keyFile), PASSWORD);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }

  private static KeyStore store(String file) throws Exception {
    return KeyStore.getInstance(dir.resolve(file).toFile(), PASSWORD);
  }
}
