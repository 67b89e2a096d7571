package dev.gale.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bench.engine.Engine.RunningTopology;
import dev.gale.bench.engine.Submission;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Kafka spouts of Storm 0.9 and 1.2, in jars that were built for those. */
class OldKafkaIT {
  private static final int ROUND = 10;
  private static Kafka kafka;

  @BeforeAll
  static void startKafka() throws IOException, InterruptedException {
    kafka = Kafka.startWithZooKeeper(Build.scratch("old-kafka"));
  }

  @AfterAll
  static void stopKafka() throws IOException {
    kafka.close();
  }

  @ParameterizedTest
  @CsvSource({
    "0.9, plain opaque transactional",
    "1.2, plain opaque transactional client trident-client"
  })
  void everySpoutResumesFromItsStoredOffsets(String storm, String spouts) throws Exception {
    Reading reading =
        new Reading(storm, List.of(spouts.split(" ", -1)), Build.scratch("old-kafka-" + storm));
    kafka.createTopic(reading.topic());

    // Once a later round is read, the first is committed. Only the last may be read again.
    reading.run(0, 1, 2);
    List<String> afterRestart = reading.run(3);

    assertThat(afterRestart).doesNotContainAnyElementsOf(reading.linesOf(0));
  }

  /** The pending message keeps its partition's commit back, and all after it would be replayed. */
  @ParameterizedTest
  @CsvSource({"0.9, first second", "1.2, first second client"})
  void rollbackRepeatsNothingThatTheCheckpointHolds(String storm, String tuplesOfAMessage)
      throws Exception {
    String topic = "crashing-" + storm;
    List<String> kinds = List.of(tuplesOfAMessage.split(" ", -1));
    Path folder = Build.scratch(topic);
    Callable<List<String>> printed = () -> Files.readAllLines(folder.resolve("gale.out"));
    kafka.createTopic(topic);
    send(topic, 0, "before", "slow", "after");
    send(topic, 1, "beside");
    List<String> main =
        List.of("com.acme.Crasher", kafka.zooKeeperAddress(), topic, kafka.address());
    RunningTopology topology =
        Build.embeddedGale(folder)
            .submit(new Submission(jarFor(storm), main, List.of("crasher")), Map.of(), folder);
    try {
      ConditionFactory patiently = await().atMost(Build.DEADLINE).failFast(topology::requireAlive);
      patiently.until(() -> Collections.frequency(printed.call(), "acked") == 3 * kinds.size());
      send(topic, 0, "crash");
      patiently.until(() -> printed.call().contains("read first crash"));
      send(topic, 1, "last");
      List<String> expected =
          Stream.of("before", "slow", "after", "beside", "crash", "last")
              .flatMap(text -> kinds.stream().map(kind -> "read " + kind + " " + text))
              .toList();
      patiently.until(() -> printed.call().containsAll(expected));

      assertThat(printed.call())
          .filteredOn(line -> line.startsWith("read "))
          .containsExactlyInAnyOrderElementsOf(expected);
    } finally {
      topology.kill();
    }
  }

  private static void send(String topic, int partition, String... values) throws Exception {
    kafka.send(
        Stream.of(values)
            .map(text -> new ProducerRecord<>(topic, partition, "key", text))
            .toList());
  }

  private static Path jarFor(String storm) {
    return Path.of("../old-jars/storm-" + storm, "target/app.jar").toAbsolutePath();
  }

  private record Reading(String storm, List<String> spouts, Path folder) {
    String topic() {
      return "for-" + storm;
    }

    /** The first round is there before the topologies start. Returns all that they printed. */
    List<String> run(int... rounds) throws Exception {
      send(rounds[0]);
      Path jar = jarFor(storm);
      // With no stored offset, 0.9 starts at the end unless it is forced.
      String third = storm.equals("0.9") ? String.valueOf(rounds[0] == 0) : kafka.address();
      List<String> main = List.of("com.acme.Readers", kafka.zooKeeperAddress(), topic(), third);
      Files.deleteIfExists(folder.resolve("gale.out"));
      RunningTopology topologies =
          Build.embeddedGale(folder)
              .submit(new Submission(jar, main, List.of("plain", "trident")), Map.of(), folder);
      try {
        for (int round : rounds) {
          if (round != rounds[0]) {
            send(round);
          }
          await()
              .atMost(Build.DEADLINE)
              .failFast(topologies::requireAlive)
              .untilAsserted(() -> assertThat(printed()).containsAll(linesOf(round)));
        }
        if (spouts.contains("client") && rounds.length > 1) {
          checkLag(rounds[rounds.length - 1]);
        }
        assertThat(printed())
            .noneMatch(line -> line.contains("crashed") || line.contains("may need"));
      } finally {
        topologies.kill();
      }
      return printed();
    }

    /**
     * The REST API and the dashboard tell how far the committed offsets are behind what was sent.
     */
    private void checkLag(int lastRound) throws IOException {
      String api =
          printed().stream()
              .filter(line -> line.contains("Dashboard: "))
              .findFirst()
              .orElseThrow()
              .replaceFirst(".*Dashboard: (\\S+).*", "$1/api/v1/topology/");
      String id = read(api + "summary").replaceFirst(".*\"id\":\"(plain[^\"]+)\".*", "$1");
      int head = (lastRound + 1) * ROUND / Kafka.PARTITIONS;
      String lag = read(api + id + "/lag");
      Matcher offsets =
          Pattern.compile("Offset\":(-?\\d+),\"logHeadOffset\":" + head + ",\"lag\":(\\d+)")
              .matcher(lag);
      assertThat(offsets.results())
          .as(lag)
          .hasSize(Kafka.PARTITIONS)
          .allMatch(
              found ->
                  Math.max(0, Long.parseLong(found.group(1))) + Long.parseLong(found.group(2))
                      == head);

      String own = api.replace("v1/topology/", "gale/");
      await()
          .atMost(Build.DEADLINE)
          .untilAsserted(
              () -> {
                Matcher each = Pattern.compile("\"lag\":(\\d+)").matcher(read(api + id + "/lag"));
                long sum = each.results().mapToLong(found -> Long.parseLong(found.group(1))).sum();
                String column = "\"lag\":" + sum + ",\"lagTrouble\":null";
                assertThat(read(own + "topologies")).contains("\"name\":\"plain\"," + column);
                assertThat(read(own + "topology/" + id)).contains(column);
              });
    }

    private static String read(String url) throws IOException {
      try (InputStream body = URI.create(url).toURL().openStream()) {
        return new String(body.readAllBytes(), StandardCharsets.UTF_8);
      }
    }

    private List<String> printed() throws IOException {
      return Files.readAllLines(folder.resolve("gale.out"));
    }

    private void send(int round) throws Exception {
      kafka.send(
          numbersOf(round)
              .mapToObj(n -> new ProducerRecord<>(topic(), n % Kafka.PARTITIONS, "key", "m" + n))
              .toList());
    }

    List<String> linesOf(int round) {
      return spouts.stream()
          .flatMap(spout -> numbersOf(round).mapToObj(n -> "read " + spout + " m" + n))
          .toList();
    }

    private static IntStream numbersOf(int round) {
      return IntStream.range(round * ROUND, (round + 1) * ROUND);
    }
  }
}
