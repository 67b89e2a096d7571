package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** What the commands and the web port say of ailing topologies, as their cluster falls apart. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HealthIT {
  private static final String MAIN = "com.acme.Ailments";

  @TempDir static Path dir;
  private static Shell gale;
  private static Web web;
  private static final Map<String, Long> pids = new HashMap<>();

  @BeforeAll
  static void startClusterAndSubmit() throws Exception {
    gale = new Shell(dir);
    Path settings = Files.writeString(dir.resolve("storm.yaml"), "ui.port: 0");
    gale.ok(
        "cluster",
        "start",
        Gale.QUICK_JVMS,
        "--taskmanagers",
        1,
        "--port",
        0,
        "--flink-port",
        0,
        "--config",
        settings);
    JsonNode status = json(gale.ok("cluster", "status", "--json"));
    web = new Web(status.path("ui").asText());
    status
        .path("processes")
        .forEach(p -> pids.put(p.path("name").asText(), p.path("pid").asLong()));
    gale.ok("jar", Gale.FIXTURES, MAIN, "hanging", "forgetful", "chained");
  }

  @AfterAll
  static void stopCluster() throws Exception {
    // Nothing is left to close, and a frozen process could not.
    ProcessHandle.of(pids.get("supervisor")).ifPresent(ProcessHandle::destroyForcibly);
    pids.values().forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
    gale.ok("cluster", "stop");
  }

  @Test
  @Order(1)
  void waitHealthySucceedsOrFailsWithTheCause() throws Exception {
    try (var good = gale.start("jar", Gale.FIXTURES, MAIN, "stateful", "--wait-healthy")) {
      Shell.Result bad = gale.run("jar", "--wait-healthy", Gale.FIXTURES, MAIN, "unopened");
      assertThat(bad.status()).as(bad.toString()).isEqualTo(1);
      assertThat(bad.err())
          .contains("unopened is not healthy", "crash-looping", "'source' cannot open")
          .contains("IllegalStateException: no database takes")
          .doesNotContain("hunter2");

      Shell.Result result = good.end();
      assertThat(result.status()).as(result.toString()).isZero();
      assertThat(result.err()).contains("stateful is healthy");
    }
  }

  @Test
  @Order(2)
  void aPageThatNobodyHasWatchedHasRatesAndHistory() throws Exception {
    JsonNode page = web.json("/api/gale/topology/" + listed().get("chained").path("id").asText());
    assertThat(page.path("history").size()).isGreaterThan(1);
    assertThat(page.path("ackRate").asDouble()).isPositive();
    assertThat(page.path("bottleneck").asText()).isEqualTo("last");
  }

  @Test
  @Order(3)
  void everyViewNamesEachAilmentAndItsCulprit() throws Exception {
    assertThat(metric("gale_topology_checkpoint_age_seconds{topology=\"stateful\"}")).isPositive();
    try (Stream<Path> folders = Files.list(dir.resolve("gale dir/checkpoints"))) {
      putAFileInPlaceOf(folders.filter(Files::isDirectory).findFirst().orElseThrow());
    }
    Map<String, String> expected =
        Map.of(
            "hanging", "stuck",
            "forgetful", "failing-tuples",
            "chained", "backed-up",
            "unopened", "crash-looping",
            "stateful", "checkpoints-failing");
    eventually(() -> assertMetricsSay(expected));

    Map<String, JsonNode> listed = listed();
    expected.forEach(
        (name, state) -> {
          assertThat(listed.get(name).path("status").asText()).isEqualTo("ACTIVE");
          assertThat(listed.get(name).at("/health/state").asText()).isEqualTo(state);
        });
    for (String name : new String[] {"hanging", "forgetful", "chained"}) {
      assertThat(listed.get(name).at("/health/culprit").asText()).as(name).isEqualTo("last");
    }
    assertThat(listed.get("chained").at("/health/stack").asText()).contains("callTheDatabase");
    assertThat(gale.run("list", "--target", "local").err())
        .contains("hanging is stuck since", "callTheDatabase", "unopened is crash-looping since");
    assertThat(gale.ok("cluster", "status")).contains("1 stuck", "stateful is checkpoints-failing");

    assertThat(metric("gale_topology_up{topology=\"hanging\"}")).isZero();
    assertThat(metric("gale_crashes_total{component=\"source\",topology=\"unopened\"}"))
        .isGreaterThan(2);
    String hanging = "/api/gale/topology/" + listed.get("hanging").path("id").asText();
    assertThat(web.json(hanging).at("/components/2/busy").asDouble()).isEqualTo(1);
    String forgetful = "/api/gale/topology/" + listed.get("forgetful").path("id").asText();
    assertThat(web.json(forgetful).path("failRate").asDouble()).isPositive();
  }

  @Test
  @Order(4)
  void memoryAndCpuAreThoseOfTheWorkersProcesses() throws Exception {
    double resident = metric("gale_topology_memory_bytes{topology=\"chained\"}");
    assertThat(resident).isBetween(30e6, 1e9);
    assertThat(metric("gale_worker_cpu_seconds_total{topology=\"chained\",worker=\"0\"}"))
        .isPositive();
    assertThat(metric("gale_cluster_memory_bytes")).isGreaterThan(resident);
    assertThat(metric("gale_cluster_slots") - metric("gale_cluster_slots_free")).isEqualTo(5);
    assertThat(web.json("/api/v1/topology/summary").findValues("assignedTotalMem"))
        .allMatch(megabytes -> megabytes.asDouble() > 30);
    JsonNode machine = web.json("/api/v1/supervisor/summary").at("/supervisors/0");
    assertThat(machine.path("usedMem").asDouble())
        .isBetween(150.0, machine.path("totalMem").asDouble());
  }

  @Test
  @Order(5)
  void withNoTaskManagerLeftAllAreShortOfWorkers() throws Exception {
    signal("STOP", "supervisor"); // It would start another.
    signal("KILL", "taskmanager-1");

    eventually(
        () ->
            assertMetricsSay(Map.of("chained", "short-of-workers", "hanging", "short-of-workers")));
    assertThat(metric("gale_topology_up{topology=\"chained\"}")).isZero();
    assertThat(listed().get("chained").at("/health/state").asText()).isEqualTo("short-of-workers");
  }

  @Test
  @Order(6)
  void aFrozenJobManagerMakesAllUnknownAndTheirFiguresOld() throws Exception {
    signal("STOP", "jobmanager");

    try (var direct = gale.start("list", "--target", "local");
        var log = gale.start("logs", "unopened", "--level", "error")) {
      assertThat(metric("gale_cluster_leader")).isZero();
      assertMetricsSay(Map.of("chained", "unknown"));
      assertThat(listed().values())
          .hasSize(5)
          .allMatch(each -> each.at("/health/state").asText().equals("unknown"));
      assertThat(web.json("/api/gale/topologies"))
          .hasSize(5)
          .allMatch(row -> row.path("isStale").asBoolean() && row.path("emitted").isNumber());

      Shell.Result result = direct.end();
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("is unknown", "JobManager does not answer");

      Shell.Result logged = log.end();
      assertThat(logged.out()).as(logged.toString()).contains("no database takes *****");
      assertThat(logged.err()).contains("JobManager does not answer");
    }
  }

  private static void assertMetricsSay(Map<String, String> states) throws Exception {
    Map<String, String> found = new HashMap<>();
    Pattern.compile("gale_topology_health\\{state=\"(.+)\",topology=\"(.+)\"} 1.0")
        .matcher(web.get("/metrics").body())
        .results()
        .forEach(line -> found.put(line.group(2), line.group(1)));
    assertThat(found).containsAllEntriesOf(states);
  }

  private static double metric(String series) throws Exception {
    String all = web.get("/metrics").body();
    Matcher line = Pattern.compile("(?m)^" + Pattern.quote(series) + " (\\S+)").matcher(all);
    assertThat(line.find()).as(series + " in " + all).isTrue();
    return Double.parseDouble(line.group(1));
  }

  private static Map<String, JsonNode> listed() throws Exception {
    Map<String, JsonNode> byName = new HashMap<>();
    json(gale.ok("list", "--json")).forEach(each -> byName.put(each.path("name").asText(), each));
    return byName;
  }

  /** Permissions would not stop root. A checkpoint may make the folder anew in between. */
  private static void putAFileInPlaceOf(Path folder) throws IOException {
    Files.move(folder, dir.resolve("moved-" + UUID.randomUUID()));
    try {
      Files.createFile(folder);
    } catch (FileAlreadyExistsException again) {
      putAFileInPlaceOf(folder);
    }
  }

  private static void signal(String signal, String process) throws Exception {
    String command = "kill -" + signal + " " + pids.get(process);
    assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text);
  }

  private static void eventually(ThrowingRunnable check) {
    await()
        .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(check);
  }
}
