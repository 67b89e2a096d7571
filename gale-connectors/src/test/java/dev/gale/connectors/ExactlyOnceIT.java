package dev.gale.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.Counts;
import com.acme.Counts.Release;
import dev.gale.connectors.servers.Kafka;
import dev.gale.connectors.servers.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * An unmodified KafkaSpout feeds a stateful bolt on {@code gale cluster}, through all that can
 * happen to it. {@code -Dkills} and {@code -Dseed} make a longer or another run.
 */
class ExactlyOnceIT {
  private static final int KILLS = Integer.getInteger("kills", 3);
  private static final long SEED = Long.getLong("seed", 6);
  private static final List<String> VICTIMS =
      List.of("taskmanager-1", "jobmanager", "taskmanager-2", "server");

  private final Servers servers = new Servers();
  private Path folder;
  private Path counts;
  private WordFeed feed;
  private int commands;

  @BeforeEach
  void start() throws Exception {
    folder = Build.scratch("exactly-once");
    counts = Files.createDirectory(folder.resolve("counts"));
    servers.startKafkaAlone(folder);
    servers.kafka().createTopic(Counts.NAME);
    feed = new WordFeed(servers.kafka(), SEED);
    gale(
        0,
        "cluster",
        "start",
        "--taskmanagers=2",
        "--port=0",
        "--flink-port=0",
        "-Denv.java.opts.all=" + Build.QUICK_START);
  }

  @AfterEach
  void stop() throws Exception {
    try (servers) {
      gale(0, "cluster", "stop");
    }
  }

  @Test
  void countsStayExactThroughKillsRebalancesUpgradesAndRestores() throws Exception {
    feed.send(100);
    assertThat(run(0, Release.FIRST, "explain")).contains("Exactly once for the state of 'count'");
    run(0, Release.FIRST, "jar");
    assertExact("at first");

    Random random = new Random(SEED);
    for (int kill = 0; kill < KILLS; kill++) {
      String victim = VICTIMS.get(kill < VICTIMS.size() ? kill : random.nextInt(VICTIMS.size()));
      long delay = random.nextInt(1500);
      feed.during(() -> killAndAwaitProgress(victim, delay));
    }
    assertExact("after " + KILLS + " kills");
    String early = lastLineOf(feed.during(() -> gale(0, "savepoint", Counts.NAME)));

    assertThat(run(1, Release.REGROUPED, "upgrade", Counts.NAME))
        .contains("'count' would be misrouted", "--drop-state count");
    assertThat(feed.during(() -> run(1, Release.BROKEN, "upgrade", Counts.NAME)))
        .contains("runs as before", "'audit' crashed", "this release is broken");
    feed.during(() -> run(0, Release.WITH_ANOTHER_BOLT, "upgrade", Counts.NAME));
    assertExact("after the upgrades");

    feed.during(() -> gale(0, "rebalance", Counts.NAME, "-w", "0", "-n", "3", "-e", "count=4"));
    await()
        .atMost(Build.PATIENCE)
        .pollInSameThread()
        .until(() -> !gale(0, "list").contains("REBALANCING"));
    feed.send(100);
    assertExact("after the rebalance");

    assertThat(
            Path.of(
                lastLineOf(gale(0, "kill", "--savepoint", Counts.NAME)).replace("file:", ""),
                "_metadata"))
        .exists();
    PathUtils.cleanDirectory(counts);
    feed.send(100);
    run(0, Release.FIRST, "jar", "--from-savepoint", early);
    assertExact("after going back to a savepoint that is older than Kafka's offsets");
  }

  /** Returns when a checkpoint that was taken after the kill has been committed. */
  private boolean killAndAwaitProgress(String victim, long delayMillis) throws Exception {
    Matcher pid =
        Pattern.compile("\"" + victim + "\",\\s*\"pid\"\\s*:\\s*(\\d+)")
            .matcher(gale(-1, "cluster", "status", "--json"));
    assertThat(pid.find()).as(victim + " runs").isTrue();
    Thread.sleep(delayMillis);
    ProcessHandle process = ProcessHandle.of(Long.parseLong(pid.group(1))).orElseThrow();
    process.destroyForcibly();
    process.onExit().get();
    long end = feed.linesPerPartition() + 500;
    await("progress after killing " + victim)
        .atMost(Build.PATIENCE)
        .pollInSameThread()
        .until(() -> Collections.min(servers.kafka().committed(Counts.NAME)) > end);
    return true;
  }

  /** Kafka has the offsets too, so the topology could go back to Storm. */
  private void assertExact(String when) throws IOException {
    await(when)
        .atMost(Build.PATIENCE)
        .pollInSameThread()
        .untilAsserted(
            () ->
                assertThat(servers.kafka().committed(Counts.NAME))
                    .hasSize(Kafka.PARTITIONS)
                    .containsOnly(feed.linesPerPartition()));
    Map<String, Long> counted = new TreeMap<>();
    for (int task = 0; task < Counts.COUNT_TASKS; task++) {
      for (String line : Files.readAllLines(counts.resolve("task-" + task))) {
        String[] wordAndCount = line.split(" ", 2);
        assertThat(counted.put(wordAndCount[0], Long.valueOf(wordAndCount[1])))
            .as("in two tasks: " + line)
            .isNull();
      }
    }
    assertThat(counted).as(when).isEqualTo(feed.counts());
    System.out.printf(
        "%tT exact %s: %d lines%n",
        System.currentTimeMillis(), when, feed.linesPerPartition() * Kafka.PARTITIONS);
  }

  private String run(int status, Release release, String... command) throws Exception {
    Stream<String> main =
        Stream.of(
            Build.SHOP_JAR.toString(),
            Counts.class.getName(),
            servers.kafka().address(),
            counts.toString(),
            release.name());
    return gale(status, Stream.concat(Stream.of(command), main).toArray(String[]::new));
  }

  /** Returns all that it printed. A negative status stands for any. */
  private String gale(int status, String... arguments) throws Exception {
    Path output = folder.resolve(++commands + "-" + arguments[0] + ".out");
    ProcessBuilder gale =
        new ProcessBuilder(
            Stream.concat(Stream.of(Build.CHECKOUT.galeCommand().toString()), Stream.of(arguments))
                .toList());
    gale.environment().put("GALE_DIR", folder.resolve("gale").toString());
    gale.environment().put("GALE_JAVA_OPTS", Build.QUICK_START);
    Process process = gale.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(Build.PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as(output + " ends")
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    String printed = Files.readString(output);
    if (status >= 0) {
      assertThat(process.exitValue()).as(printed).isEqualTo(status);
    }
    return printed;
  }

  private static String lastLineOf(String text) {
    return text.lines().reduce((earlier, later) -> later).orElseThrow();
  }
}
