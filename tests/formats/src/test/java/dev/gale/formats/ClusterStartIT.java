package dev.gale.formats;

import static dev.gale.formats.Fixture.CLUSTER;
import static dev.gale.formats.Gale.eventually;
import static dev.gale.formats.Topology.COUNTS;
import static dev.gale.formats.Topology.DYING;
import static dev.gale.formats.Topology.MOVING;
import static dev.gale.formats.Topology.PAUSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A cluster that went down under the first release starts under this one. Its topologies run on
 * that release's classes until their jobs are replaced. Each test has a topology to itself.
 */
class ClusterStartIT {
  private static Fixture fixture;

  @BeforeAll
  static void start() throws Exception {
    fixture = Fixture.unpack();
    Gale.ok("cluster", "start");
  }

  @AfterAll
  static void stop() throws IOException {
    fixture.close();
  }

  @Test
  void clusterKeepsItsOptions() throws Exception {
    assertThat(Gale.ok("cluster", "status"))
        .contains("taskmanager-1")
        .doesNotContain("taskmanager-2");
    assertThat(CLUSTER.resolve("conf/config.yaml"))
        .content()
        .containsPattern("heartbeat.timeout\\W+45s");
  }

  @Test
  void blobKeepsItsContentVersionAndAcl() throws Exception {
    assertThat(Gale.ok("blobstore", "cat", "greeting")).isEqualTo("hello\nworld\n");
    assertThat(Gale.ok("blobstore", "list", "greeting"))
        .contains("greeting 1798915202347 ", "u:ann:rwa");
  }

  @Test
  void statefulTopologyGoesOnAndCanBeRebalanced() throws Exception {
    COUNTS.awaitOpen("calm");
    COUNTS.awaitNotes("credentials {token=sesame}");
    COUNTS.assertGoesOnWithItsState();
    awaitListed(COUNTS, "ACTIVE", 2);
    assertThat(Gale.run("list").err()).contains("counts is unknown", "An earlier release");
    assertThat(page("/metrics"))
        .contains("gale_topology_up{topology=\"counts\"} 1")
        .doesNotContain("gale_topology_workers_ready{topology=\"counts\"}");
    eventually(
        () -> assertThat(page("/api/gale/topology/" + COUNTS.id())).contains("\"isStale\":false"));

    COUNTS.forgetNotes();
    Gale.ok("rebalance", "counts", "-w", "0", "-n", "1", "-t", "{\"mood\":\"merry\"}");
    COUNTS.awaitOpen("merry");
    COUNTS.awaitNotes("credentials {token=sesame}");
    COUNTS.assertRestored("apple=3", "pear=2", "fig=2");
    COUNTS.send("apple");
    COUNTS.awaitNotes("counted apple=4", "window 8008 [pear, apple, fig, apple]");
    awaitListed(COUNTS, "ACTIVE", 1);
  }

  @Test
  void deactivatedTopologyStaysSoUntilActivatedAndCanBeKilled() throws Exception {
    awaitListed(PAUSED, "INACTIVE", 1);
    assertThat(PAUSED.notes()).isEmpty(); // As on Storm, a spout opens only once it is active.

    Gale.ok("activate", "paused");
    PAUSED.awaitOpen("calm");
    PAUSED.send("plum");
    PAUSED.awaitNotes("read [hello, world]", "acked plum");
    eventually(() -> assertThat(Gale.ok("get-errors", "paused")).contains("inbox", "grumble"));

    Gale.ok("kill", "paused", "-w", "0");
    PAUSED.awaitNotes("closed");
    awaitGone(PAUSED);
  }

  @Test
  void acceptedRebalanceIsFinished() throws Exception {
    MOVING.awaitOpen("moved");
    awaitListed(MOVING, "ACTIVE", 2);
    MOVING.assertGoesOnWithItsState();
    eventually(
        () ->
            assertThat(CLUSTER.resolve("storage/rebalances"))
                .isDirectoryNotContaining("glob:**/" + MOVING.id() + "*"));
  }

  @Test
  void acceptedKillIsFinished() throws Exception {
    awaitGone(DYING);
    assertThat(DYING.notes()).doesNotContain("activated");
  }

  private static String page(String path) throws IOException {
    String ui =
        Gale.ok("cluster", "status", "--json").replaceAll("(?s).*\"ui\" ?: ?\"(.+?)\".*", "$1");
    try (InputStream body = URI.create(ui).resolve(path).toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static void awaitListed(Topology topology, String status, int workers) {
    String row =
        "(?m)^%s +%s +\\d+ +%d +\\d+ +%s +ann "
            .formatted(topology.name(), status, workers, topology.id());
    eventually(() -> assertThat(Gale.ok("list")).containsPattern(row));
  }

  /** Its stored jars go last, so the listing cannot miss it merely for not being back yet. */
  private static void awaitGone(Topology topology) throws IOException {
    eventually(
        () ->
            assertThat(CLUSTER.resolve("storage/topologies"))
                .isDirectoryNotContaining("glob:**/" + topology.id() + "*"));
    assertThat(Gale.ok("list")).doesNotContain(topology.id());
  }
}
