package dev.gale.e2e.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.flink.EmbeddedCluster;
import dev.gale.nimbus.GaleNimbus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Blobs and log levels reach real workers. Each call comes from a Nimbus of its own. */
class WorkerControlIT {
  private static final String LINK = "rules";
  private static final List<Path> LINKS = new CopyOnWriteArrayList<>();
  private static final List<String> SEEN_AT_OPEN = new CopyOnWriteArrayList<>();

  private static Cluster cluster;

  private static final class RuleReader extends BaseRichSpout {
    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      // In this JVM the worker's directory is not the working directory.
      Path link = Path.of(context.getCodeDir()).resolveSibling(LINK);
      LINKS.add(link);
      try {
        SEEN_AT_OPEN.add(Files.exists(link) ? Files.readString(link) : "nothing");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void nextTuple() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Flink in this JVM, which says that it is a cluster that takes blobs. */
  @BeforeAll
  static void start(@TempDir Path directory) {
    Cluster flink = EmbeddedCluster.start(directory, 1, Map.of());
    cluster =
        (Cluster)
            Proxy.newProxyInstance(
                Cluster.class.getClassLoader(),
                new Class<?>[] {Cluster.class},
                (proxy, call, arguments) ->
                    call.getName().equals("hosting")
                        ? Hosting.LOCAL_CLUSTER
                        : call.invoke(flink, arguments));
  }

  @BeforeEach
  void forget() {
    SEEN_AT_OPEN.clear();
    LINKS.clear();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void blobIsThereAtOpenFollowsUpdatesAndGoesWithTheTopology() throws Exception {
    create("live", "first");
    submit(linking("live", false));
    eventually(() -> SEEN_AT_OPEN.equals(List.of("first", "first")));

    update("live", "second");
    for (Path link : LINKS) {
      eventually(() -> Files.readString(link).equals("second"));
    }
    assertThat(SEEN_AT_OPEN).hasSize(2);

    kill();
    assertThat(LINKS).hasSize(2).noneMatch(link -> Files.exists(link, NOFOLLOW_LINKS));
  }

  @Test
  void updateRestartsTheWorkersThatAskForIt() throws Exception {
    create("restarting", "first");
    submit(linking("restarting", true));
    eventually(() -> SEEN_AT_OPEN.size() == 2);

    update("restarting", "second");
    eventually(() -> SEEN_AT_OPEN.equals(List.of("first", "first", "second", "second")));
    kill();
  }

  @Test
  void logLevelHoldsUntilItRunsOutOrTheTopologyEnds() throws Exception {
    Logger logger = LoggerFactory.getLogger("com.acme.Chatty");
    submit("{\"topology.workers\": 2}");
    setTrace(0);
    eventually(logger::isTraceEnabled);
    setTrace(1);
    eventually(() -> !logger.isTraceEnabled());
    setTrace(0);
    eventually(logger::isTraceEnabled);

    kill();
    assertThat(logger.isTraceEnabled()).isFalse();
  }

  private static void setTrace(int timeoutSecs) throws Exception {
    LogLevel level = new LogLevel(LogLevelAction.UPDATE);
    level.set_target_log_level("TRACE");
    level.set_reset_log_level_timeout_secs(timeoutSecs);
    LogConfig config = new LogConfig();
    config.put_to_named_logger_level("com.acme", level);
    try (GaleNimbus nimbus = nimbus()) {
      nimbus.setLogConfig(nimbus.getTopologySummaryByName("reader").get_id(), config);
    }
  }

  private static String linking(String key, boolean restart) {
    return """
        {"topology.workers": 2,
         "topology.blobstore.map": {"%s": {"localname": "%s", "workerRestart": %s}}}"""
        .formatted(key, LINK, restart);
  }

  private static void submit(String conf) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("reader", new RuleReader(), 2);
    try (GaleNimbus nimbus = nimbus()) {
      nimbus.submitTopology("reader", "", conf, builder.createTopology());
    }
  }

  private static void kill() throws Exception {
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    try (GaleNimbus nimbus = nimbus()) {
      nimbus.killTopologyWithOpts("reader", now);
      nimbus.awaitPending();
    }
  }

  private static void create(String key, String content) throws Exception {
    try (GaleNimbus nimbus = nimbus()) {
      upload(nimbus, nimbus.beginCreateBlob(key, new SettableBlobMeta(List.of())), content);
    }
  }

  private static void update(String key, String content) throws Exception {
    try (GaleNimbus nimbus = nimbus()) {
      upload(nimbus, nimbus.beginUpdateBlob(key), content);
    }
  }

  private static void upload(GaleNimbus nimbus, String session, String content) {
    nimbus.uploadBlobChunk(session, ByteBuffer.wrap(content.getBytes(UTF_8)));
    nimbus.finishBlobUpload(session);
  }

  private static GaleNimbus nimbus() {
    return new GaleNimbus(cluster, ClassPath.INHERITED, Utils.readDefaultConfig(), Map.of());
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(90, SECONDS).until(condition);
  }
}
