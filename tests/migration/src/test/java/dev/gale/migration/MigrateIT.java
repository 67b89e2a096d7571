package dev.gale.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.Reader;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.engine.storm.StormCluster;
import dev.gale.migration.Notes.Note;
import dev.gale.migration.Notes.Stay;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.NimbusClient;
import org.junit.jupiter.api.Test;

/** Takes over a Storm 2.8 cluster under load, and gives it back. -Dreaders=20 makes it larger. */
class MigrateIT {
  /** Besides the one that crashes on Gale. */
  private static final List<String> NAMES =
      Stream.concat(
              Stream.of(Reader.WITH_BLOB),
              IntStream.range(1, Integer.getInteger("readers", 2)).mapToObj(i -> "reader-" + i))
          .toList();

  private static final String REBALANCED = "reader-1";

  private Path notes;
  private Feed feed;

  @Test
  void everyMessageIsReadByOneEngineAtATime() throws Exception {
    Path folder = Build.scratch("migrate");
    notes = Files.createDirectory(folder.resolve("notes"));
    try (Kafka kafka = Kafka.startWithZooKeeper(folder);
        Feed numbers = new Feed(kafka, Reader.TOPIC);
        StormCluster storm =
            StormCluster.start(
                Build.CHECKOUT,
                List.of(Build.QUICK_START),
                NAMES.size() + 1,
                folder.resolve("storm"));
        Gale gale = new Gale(folder)) {
      feed = numbers;
      String nimbus = "--nimbus=127.0.0.1:" + storm.nimbusPort();
      submitTo(storm, kafka, folder);
      gale.startCluster();
      awaitAllRead(NAMES, "storm");

      Path page = folder.resolve("plan.html");
      assertThat(gale.expect(0, "migrate", "plan", nimbus, "--html", page))
          .containsPattern(REBALANCED + " +runs +2.8.3 +1 +5 +4 ")
          .doesNotContain("rewinds");
      assertThat(page).content().contains("commits its own to Kafka");

      Gale.Running interrupted = gale.start("migrate", "move", nimbus, "--all");
      await()
          .atMost(Build.DEADLINE)
          .until(() -> interrupted.printed().contains("draining on Storm"));
      interrupted.kill();
      Path fleet = folder.resolve("fleet.yaml");
      assertThat(gale.expect(1, "migrate", "move", nimbus, "--all", "--write", fleet))
          .contains(
              Reader.HOMESICK + ": going back",
              "is back on Storm",
              "1 of " + (NAMES.size() + 1) + " failed");
      awaitAllRead(NAMES, "gale");
      awaitAllRead(List.of(Reader.HOMESICK), "storm");
      assertThat(namesOn(storm)).containsExactly(Reader.HOMESICK);
      assertThat(gale.expect(0, "apply", fleet))
          .contains("To change: 0. As listed: " + NAMES.size());

      gale.expect(0, "migrate", "back", nimbus, "--all");
      awaitAllRead(NAMES, "storm");
      assertThat(gale.expect(1, "apply", fleet)).contains("Storm may still run it");
      assertThat(executorsOn(storm, REBALANCED)).isEqualTo(3);
    }
    for (String name : NAMES) {
      assertMovedCleanly(name, Notes.in(notes.resolve(name)));
    }
  }

  private void submitTo(StormCluster storm, Kafka kafka, Path folder) throws Exception {
    try (NimbusClient nimbus = storm.connect()) {
      String session =
          nimbus
              .getClient()
              .beginCreateBlob(
                  Reader.WITH_BLOB, new SettableBlobMeta(BlobStoreAclHandler.WORLD_EVERYTHING));
      nimbus
          .getClient()
          .uploadBlobChunk(session, ByteBuffer.wrap("west".getBytes(StandardCharsets.UTF_8)));
      nimbus.getClient().finishBlobUpload(session);
      List<String> main =
          new ArrayList<>(
              List.of(Reader.class.getName(), kafka.address(), notes.toString(), Reader.HOMESICK));
      main.addAll(NAMES);
      storm.submit(
          new Submission(Build.jar("reader"), main, NAMES), Map.of("acme.region", "west"), folder);
      RebalanceOptions three = new RebalanceOptions();
      three.set_wait_secs(0);
      three.set_num_executors(Map.of(Reader.BOLT, 3));
      nimbus.getClient().rebalance(REBALANCED, three);
    }
    await().atMost(Build.DEADLINE).until(() -> executorsOn(storm, REBALANCED) == 3);
  }

  private static void assertMovedCleanly(String name, Notes noted) {
    List<Stay> stays = noted.stays();
    System.out.printf(
        "%s: %s, %d of %d read twice%n", name, stays, noted.duplicates(), noted.firstMissing());
    assertThat(stays).as(name).extracting(Stay::engine).containsExactly("storm", "gale", "storm");
    assertThat(noted.all().stream().skip(noted.all().indexOf(firstOn("gale", noted))))
        .as("%s does not start over", name)
        .noneMatch(note -> note.number() == 0);
    assertThat(noted.all()).extracting(Note::given).containsOnly("west");
    assertThat(noted.all().stream().map(Note::task).distinct())
        .as("its tasks keep their ids")
        .hasSize(4);
  }

  private static Note firstOn(String engine, Notes noted) {
    return noted.all().stream()
        .filter(note -> note.engine().equals(engine))
        .findFirst()
        .orElseThrow();
  }

  /** Also waits for a commit, which comes every second. */
  private void awaitAllRead(List<String> names, String engine) throws Exception {
    for (int round = 0; round < 2; round++) {
      int end = feed.written() + 12;
      for (String name : names) {
        await(name + " on " + engine)
            .atMost(Build.DEADLINE)
            .until(
                () -> Notes.in(notes.resolve(name)),
                noted -> noted.firstMissing() >= end && noted.last().engine().equals(engine));
      }
    }
  }

  private static List<String> namesOn(StormCluster storm) throws Exception {
    try (NimbusClient nimbus = storm.connect()) {
      return nimbus.getClient().getTopologySummaries().stream()
          .map(TopologySummary::get_name)
          .toList();
    }
  }

  private static long executorsOn(StormCluster storm, String name) throws Exception {
    try (NimbusClient nimbus = storm.connect()) {
      return nimbus.getClient().getTopologyInfoByName(name).get_executors().stream()
          .filter(executor -> executor.get_component_id().equals(Reader.BOLT))
          .count();
    }
  }
}
