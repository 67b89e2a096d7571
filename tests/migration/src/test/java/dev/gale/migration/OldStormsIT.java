package dev.gale.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bench.process.Ports;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The Kafka spouts of old Storms, plain and in Trident, come to Gale as their own Storm has
 * serialized them.
 */
class OldStormsIT {
  private static Path folder;
  private static Kafka kafka;
  private static int zooKeeperPort;
  private static Gale gale;

  @BeforeAll
  static void start() throws Exception {
    folder = Build.scratch("old-storms");
    kafka = Kafka.startWithZooKeeper(folder);
    zooKeeperPort = Integer.parseInt(kafka.zooKeeperAddress().replaceAll(".*:|/.*", ""));
    gale = new Gale(folder);
    gale.startCluster();
  }

  @AfterAll
  static void stop() throws Exception {
    try (Kafka unused = kafka) {
      gale.close();
    }
  }

  /** The jar for 0.9 runs on 0.10 too. */
  private static Path jarFor(String line) {
    return Build.CHECKOUT
        .root()
        .resolve("tests/old-jars/storm-" + line.replace("0.10", "0.9") + "/target/app.jar");
  }

  private static void submitReaders(OldStorm storm, String line, String topic) throws Exception {
    kafka.createTopic(topic);
    send(topic, "early");
    String third = line.equals("1.2") ? kafka.address() : "true";
    storm.submit(jarFor(line), "com.acme.Readers", kafka.zooKeeperAddress(), topic, third);
  }

  private static void send(String topic, String text) throws Exception {
    kafka.send(
        IntStream.range(0, Kafka.PARTITIONS)
            .mapToObj(
                partition -> new ProducerRecord<>(topic, partition, "key", topic + "-" + text))
            .toList());
  }

  private static void awaitRead(String text) {
    for (String name : List.of("plain", "trident")) {
      List<String> spouts =
          name.equals("plain") ? List.of("plain") : List.of("opaque", "transactional");
      await()
          .atMost(Build.DEADLINE)
          .untilAsserted(
              () ->
                  assertThat(gale.expect(0, "logs", name))
                      .contains(
                          spouts.stream().map(spout -> "read " + spout + " " + text).toList()));
    }
  }

  private static void killOnGale() throws Exception {
    gale.expect(0, "kill", "plain", "-w", 0);
    gale.expect(0, "kill", "trident", "-w", 0);
    await().atMost(Build.DEADLINE).until(() -> !gale.expect(0, "list").contains("KILLED"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.9", "1.2"})
  void theStockClientSubmitsToGalesServer(String line) throws Exception {
    String topic = "client-" + line;
    try (OldStorm storm = new OldStorm(line, gale.port(), zooKeeperPort, folder.resolve(topic))) {
      submitReaders(storm, line, topic);
    }

    awaitRead(topic + "-early");
    killOnGale();
  }

  @Test
  @Tag("long")
  void aTopologyOnItsClusterIsCompared() throws Exception {
    int port = Ports.free();
    try (OldStorm storm = new OldStorm("1.2", port, zooKeeperPort, folder.resolve("compared"))) {
      storm.startCluster();
      submitReaders(storm, "1.2", "compared");
      String nimbus = "--nimbus=127.0.0.1:" + port;
      Path home = Build.CHECKOUT.root().resolve("tests/servers/storm-1.2/target");

      assertThat(
              gale.expect(
                  0, "migrate", "compare", nimbus, "plain", "--cost-secs=0", "--storm-home", home))
          .contains("Recorded 2 tuples of 'plain'", "does not differ from Storm 1.2.2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.10", "1.2"})
  @Tag("long")
  void topologiesMoveFromItsClusterAndBack(String line) throws Exception {
    String topic = "cluster-" + line;
    int port = Ports.free();
    String nimbus = "--nimbus=127.0.0.1:" + port;
    try (OldStorm storm = new OldStorm(line, port, zooKeeperPort, folder.resolve(topic))) {
      storm.startCluster();
      submitReaders(storm, line, topic);
      assertThat(gale.expect(0, "migrate", "plan", nimbus))
          .containsPattern("trident +r[a-z]+ +" + line + ".2");

      gale.expect(0, "migrate", "move", nimbus, "--all", "--drain-secs=1");
      send(topic, "late");

      awaitRead(topic + "-late");
      assertThat(
              gale.expect(
                  1,
                  "upgrade",
                  "plain",
                  jarFor(line),
                  "com.acme.Readers",
                  kafka.zooKeeperAddress(),
                  topic,
                  kafka.address()))
          .contains("It keeps offsets in ZooKeeper");
      assertThat(gale.expect(0, "migrate", "back", nimbus, "--all", "--drain-secs=1"))
          .contains("plain: runs on Storm", "trident: runs on Storm");
    }
  }
}
