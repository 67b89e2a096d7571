package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster on one machine keeps a stateful topology through each way of restarting it. */
class RestartIT {
  private static final ConditionFactory PATIENTLY =
      await().atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS));

  @TempDir Path dir;
  private Shell gale;

  @AfterEach
  void stopCluster() throws Exception {
    gale.ok("cluster", "stop");
  }

  @Test
  void topologyKeepsItsIdAndState() throws Exception {
    gale = new Shell(dir);
    Inbox queue = new Inbox(dir.resolve("queue"));
    Path yaml = Files.writeString(dir.resolve("storm.yaml"), "acme.region: east\nacme.old: 1");
    gale.ok("cluster", "start", Gale.QUICK_JVMS, "--port=0", "--flink-port=0", "--config", yaml);
    gale.ok("jar", Gale.FIXTURES, "com.acme.FileQueue", queue.folder(), "-c", "acme.own=mine");
    queue.sendAndAwaitAcks(PATIENTLY);
    String id = idOfQueue();
    String server = status().path("server").asText();

    Map<String, Long> pids = pids();
    ProcessHandle.of(pids.remove("supervisor")).orElseThrow().destroyForcibly();
    PATIENTLY.until(() -> gale.run("cluster", "status").status() == 1);
    gale.ok("cluster", "start");
    assertThat(pids()).containsAllEntriesOf(pids);

    Files.writeString(yaml, "acme.region: [west");
    assertThat(gale.fails(1, "cluster", "restart")).contains("storm.yaml");
    assertThat(pids()).as("a damaged file stops nothing").containsAllEntriesOf(pids);

    Files.writeString(
        yaml,
        "acme.region: west\nacme.own: theirs\ntopology.acker.executors: 5\ntransactional.zookeeper.root: /new");
    Shell.Result failed = gale.run("cluster", "restart", "-Denv.java.opts.jobmanager=-XX:+NoSuch");
    assertThat(failed.status()).isOne();
    assertThat(failed.err()).contains("jobmanager did not start", "earlier daemons run again");

    queue.send();
    gale.ok("cluster", "restart");
    queue.sendAndAwaitAcks(PATIENTLY);
    assertThat(status().path("server").asText()).isEqualTo(server);
    JsonNode conf =
        new Web(status().path("ui").asText()).json("/api/v1/topology/" + id).path("configuration");
    assertThat(conf.path("acme.region").asText()).isEqualTo("west");
    assertThat(conf.path("acme.own").asText()).isEqualTo("mine");
    assertThat(conf.path("transactional.zookeeper.root").asText()).isEqualTo("/transactional");
    assertThat(conf.has("acme.old")).isFalse();
    assertThat(dir.resolve("gale dir/cluster/lib").toFile().list()).hasSize(1);

    queue.send();
    gale.ok("cluster", "stop", "--keep");
    try (Shell.Running foreground = gale.start("cluster", "run")) {
      queue.sendAndAwaitAcks(PATIENTLY);
      assertThat(idOfQueue()).isEqualTo(id);
      assertThat(gale.run("cluster", "stop").err()).contains("dropping", "--keep", ": queue");
      assertThat(foreground.end().status()).isZero();
    }
  }

  private String idOfQueue() throws Exception {
    return new ObjectMapper().readTree(gale.ok("list", "--json")).at("/0/id").asText();
  }

  private JsonNode status() throws Exception {
    return new ObjectMapper().readTree(gale.run("cluster", "status", "--json").out());
  }

  private Map<String, Long> pids() throws Exception {
    Map<String, Long> pids = new HashMap<>();
    status()
        .path("processes")
        .forEach(p -> pids.put(p.path("name").asText(), p.path("pid").asLong()));
    return pids;
  }
}
