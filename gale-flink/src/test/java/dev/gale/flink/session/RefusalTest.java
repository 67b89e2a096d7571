package dev.gale.flink.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Cluster;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.Target;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters that cannot run a topology, played by a server with canned answers. */
class RefusalTest {
  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final List<String> changes = new CopyOnWriteArrayList<>();
  private HttpServer flink;
  @TempDir Path directory;

  @BeforeEach
  void startFlink() throws IOException {
    answer("/config", "{'flink-version':'2.2.0','features':{'web-submit':true}}");
    answer("/jobmanager/environment", "{'jvm':{'version':'OpenJDK VM - Debian - 17/17.0.2+9'}}");
    answer("/jobmanager/config", "[]");
    answer("/overview", "{'slots-total':4,'slots-available':4}");
    answer("/jars/upload", "{'filename':'/tmp/uploads/1_gale-job.jar'}");
    answer("/jars/1_gale-job.jar", "{}");
    flink = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    flink.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
          if (!exchange.getRequestMethod().equals("GET")) {
            changes.add(exchange.getRequestMethod() + " " + path);
          }
          String body = answers.getOrDefault(path, "<html>");
          exchange.sendResponseHeaders(body.contains("errors") ? 400 : 200, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    flink.start();
  }

  @AfterEach
  void stopFlink() {
    flink.stop(0);
  }

  private void answer(String path, String json) {
    answers.put(path, json.replace('\'', '"'));
  }

  private Cluster connect(String address) {
    return new SessionTarget()
        .connect(
            new Target.Settings(
                Map.of("rest.address", address), null, directory, directory, step -> {}));
  }

  private void deploy() {
    try (Cluster cluster = connect("127.0.0.1:" + flink.getAddress().getPort())) {
      cluster.deploy(
          new Deployment(
              "t-1",
              "t",
              3,
              List.of(),
              ClassPath.INHERITED,
              WorkerSetup.DEFAULT,
              new byte[0],
              new byte[0]),
          getClass().getClassLoader());
    }
  }

  private void assertRefused(String... phrases) {
    assertThatThrownBy(this::deploy)
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll(phrases);
    assertThat(changes).isEmpty();
  }

  @Test
  void unreachableCluster() {
    flink.stop(0);
    assertRefused("Cannot reach Flink at http://127.0.0.1:", "nothing listens there");
  }

  @Test
  void serverThatIsNotFlink() {
    answers.remove("/config");
    assertRefused("not as Flink's REST API does");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.20.1", "3.0-SNAPSHOT"})
  void flinkOfAnotherMajorVersion(String version) {
    answer("/config", "{'flink-version':'" + version + "','features':{'web-submit':true}}");
    assertRefused("is version " + version, "Gale needs Flink 2.");
  }

  @Test
  void oldJava() {
    answer("/jobmanager/environment", "{'jvm':{'version':'OpenJDK VM - Adoptium - 11/11.0.2+9'}}");
    assertRefused("runs on Java 11", "Java 17");
  }

  @Test
  void webSubmissionSwitchedOff() {
    answer("/config", "{'flink-version':'2.2.0','features':{'web-submit':false}}");
    assertRefused("web.submit.enable: true");
  }

  @Test
  void adaptiveScheduler() {
    answer("/jobmanager/config", "[{'key':'jobmanager.scheduler','value':'Adaptive'}]");
    assertRefused("jobmanager.scheduler: adaptive");
  }

  @Test
  void tooFewSlots() {
    answer("/overview", "{'slots-total':4,'slots-available':2}");
    assertRefused("has 2 of its 4 slots free, but t needs 3");
  }

  @Test
  void clusterThatCanGrowIsTriedAndAFailedRunLeavesNoUpload() {
    answer("/overview", "{'slots-total':0,'slots-available':0}");
    answer("/jobmanager/config", "[{'key':'execution.target','value':'yarn-session'}]");
    answer(
        "/jars/1_gale-job.jar/run",
        "{'errors':['Outer\\n\\tat x\\nCaused by: the reason\\n\\tat y']}");

    assertThatThrownBy(this::deploy).hasMessageEndingWith(": the reason");
    assertThat(changes).containsSubsequence("POST /jars/upload", "DELETE /jars/1_gale-job.jar");
    assertThat(directory).isDirectoryNotContaining("glob:**.jar");
  }

  @ParameterizedTest
  @ValueSource(strings = {"two words", "ftp://host", "host:port", "http://me:secret@host"})
  void malformedAddress(String address) {
    assertThatThrownBy(() -> connect(address))
        .hasMessageContaining("Write HOST:PORT")
        .hasMessageNotContaining("secret");
  }
}
