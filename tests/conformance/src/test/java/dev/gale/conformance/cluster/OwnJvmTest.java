package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.Config;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a cluster a worker has a JVM to itself, with what Storm's supervisor would give it. */
@NeedsProcesses
class OwnJvmTest extends ConformanceTest {
  /** In a worker: ports that nothing closes. */
  private static final List<ServerSocket> BOUND = new CopyOnWriteArrayList<>();

  @Test
  void workerGetsWhatStormGivesItAndSharesNoneOfIt(@TempDir Path extra) throws Exception {
    Probe<Map<String, String>> own = new Probe<>();
    Probe<Map<String, String>> neighbours = new Probe<>();
    Gate hasChangedDefaults = new Gate();
    conf.setNumWorkers(1);
    TopologyBuilder plain = new TopologyBuilder();
    plain.setSpout(
        "spout",
        Spouts.idle().after(hasChangedDefaults, task -> neighbours.add(look(task.context()))));
    submit(freshName(), plain.createTopology(), null);

    Files.writeString(extra.resolve("extra.txt"), "");
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx200m -Dacme.flag=%TOPOLOGY-ID%:%ID%");
    conf.put(Config.TOPOLOGY_ENVIRONMENT, Map.of("ACME", "a $b 'c'"));
    conf.put(Config.TOPOLOGY_CLASSPATH, extra.toString());
    // The session engine has no storage that its workers can reach.
    String blob = engine() instanceof LocalClusterEngine ? "from a blob" : null;
    if (blob != null) {
      conf.put(
          Config.TOPOLOGY_BLOBSTORE_MAP, Map.of(createBlob(blob), Map.of("localname", "blob.txt")));
    }
    conf.put("java.library.path", "/opt/acme/lib");
    builder.setSpout(
        "spout",
        Spouts.idle()
            .onOpen(
                task -> {
                  TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
                  Locale.setDefault(Locale.forLanguageTag("fo-FO"));
                  System.setProperty("acme.set", "by a spout");
                  own.add(look(task.context()));
                  hasChangedDefaults.open();
                }));
    RunningTopology topology = submit();

    Map<String, String> seen = own.awaitFirst();
    String port = seen.get("port");
    assertThat(seen)
        .containsEntry("storm.id", topology.id())
        .containsEntry("worker.port", port)
        .containsEntry("acme.flag", topology.id() + ":" + port)
        .containsEntry("$ACME", "a $b 'c'")
        .containsEntry("extra.txt is on the class path", "true")
        .containsEntry("jar is on the system class path", "true")
        .containsEntry("resources are in the working directory", "true")
        .containsEntry("Storm's path leads to the log", "true");
    assertThat(seen.get("blob.txt")).isEqualTo(blob);
    assertThat(Integer.parseInt(seen.get("heap"))).isBetween(150, 200);
    for (String path : List.of("java.library.path", "$LD_LIBRARY_PATH")) {
      String[] folders = seen.get(path).split(File.pathSeparator, -1);
      assertThat(Path.of(folders[1]).toRealPath())
          .isEqualTo(Path.of(seen.get("user.dir"), "resources").toRealPath());
      assertThat(folders[2]).isEqualTo("/opt/acme/lib");
    }

    Map<String, String> neighbour = neighbours.awaitFirst();
    assertThat(neighbour).doesNotContainKeys("acme.flag", "acme.set", "$ACME", "blob.txt");
    assertThat(Integer.parseInt(neighbour.get("heap"))).isGreaterThan(600);
    for (String key :
        List.of("pid", "port", "worker.id", "user.dir", "java.io.tmpdir", "zone", "locale")) {
      assertThat(neighbour.get(key)).as(key).isNotNull().isNotEqualTo(seen.get(key));
    }

    topology.kill(0);
    eventually(() -> assertThat(ProcessHandle.of(Long.parseLong(seen.get("pid")))).isEmpty());
    eventually(() -> assertThat(Path.of(seen.get("user.dir"))).doesNotExist());
  }

  private String createBlob(String content) throws TException {
    String key = freshName();
    String upload = nimbus().beginCreateBlob(key, new SettableBlobMeta(List.of()));
    nimbus().uploadBlobChunk(upload, ByteBuffer.wrap(content.getBytes(UTF_8)));
    nimbus().finishBlobUpload(upload);
    return key;
  }

  /** What a task finds in its JVM. */
  private static Map<String, String> look(TopologyContext context) throws IOException {
    Map<String, String> seen = new TreeMap<>();
    System.getProperties().forEach((name, value) -> seen.put(name.toString(), value.toString()));
    System.getenv().forEach((name, value) -> seen.put("$" + name, value));
    if (Files.exists(Path.of("blob.txt"))) {
      seen.put("blob.txt", Files.readString(Path.of("blob.txt")));
    }
    Path log =
        Path.of(
            seen.get("workers.artifacts"),
            seen.get("storm.id"),
            seen.get("worker.port"),
            seen.get("logfile.name"));
    Map.of(
            "pid", ProcessHandle.current().pid(),
            "port", context.getThisWorkerPort(),
            "heap", Runtime.getRuntime().maxMemory() >> 20,
            "zone", TimeZone.getDefault().getID(),
            "locale", Locale.getDefault(),
            "extra.txt is on the class path", ClassLoader.getSystemResource("extra.txt") != null,
            "jar is on the system class path",
                OwnJvmTest.class.getClassLoader() == ClassLoader.getSystemClassLoader()
                    && ClassLoader.getSystemResource("resources/data/greeting.txt") != null,
            "resources are in the working directory",
                Files.exists(Path.of("resources/data/greeting.txt")),
            "Storm's path leads to the log", Files.exists(log))
        .forEach((name, value) -> seen.put(name, value.toString()));
    return seen;
  }

  @Test
  void exceptionKeepsTheJvmUnlessTheBoltCannotBindItsPortAgain() throws Exception {
    expectErrors();
    Probe<Long> plainPids = new Probe<>();
    Probe<Long> serverPids = new Probe<>();
    Probe<Integer> ports = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    Gate isServersTurn = new Gate();
    conf.setNumWorkers(1);
    builder.setSpout(
        "spout",
        Spouts.replaying(1)
            .after(isServersTurn, task -> task.out().emit(new Values(1), 1))
            .outcomesTo(outcomes));
    builder
        .setBolt(
            "plain",
            throwingOnceAt(0).onPrepare(task -> plainPids.add(ProcessHandle.current().pid())))
        .shuffleGrouping("spout");
    builder
        .setBolt(
            "server",
            throwingOnceAt(1)
                .onPrepare(
                    task -> {
                      int port = ports.size() == 0 ? 0 : ports.awaitFirst();
                      ServerSocket socket =
                          new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                      BOUND.add(socket);
                      ports.add(socket.getLocalPort());
                      serverPids.add(ProcessHandle.current().pid());
                    }))
        .shuffleGrouping("spout");
    RunningTopology topology = submit();

    outcomes.awaitValue("ack 0");
    long first = serverPids.awaitFirst();
    assertThat(plainPids.values()).containsExactly(first, first);

    isServersTurn.open();

    outcomes.awaitValue("ack 1");
    assertThat(serverPids.values()).hasSize(2).doesNotHaveDuplicates();
    assertThat(ProcessHandle.of(first)).isEmpty();
    topology.awaitError("server", "on purpose");
    topology.awaitError("server", "BindException");
  }

  private static ScriptedBolt throwingOnceAt(int number) {
    Gate hasThrown = new Gate();
    return new ScriptedBolt(
        (task, input) -> {
          if (input.getInteger(0) == number && !hasThrown.isOpen()) {
            hasThrown.open();
            throw new IllegalStateException("on purpose");
          }
          task.out().ack(input);
        });
  }
}
