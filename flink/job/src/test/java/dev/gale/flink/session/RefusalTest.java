package dev.gale.flink.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.flink.Target;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clusters that cannot run a topology, played by a server with canned answers. */
class RefusalTest {
  private static final Deployment THREE_WORKERS =
      new Deployment(
          "t-1",
          "t",
          3,
          List.of(),
          ClassPath.INHERITED,
          WorkerSetup.DEFAULT,
          new byte[0],
          new byte[0]);

  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final List<String> changes = new CopyOnWriteArrayList<>();
  private HttpServer flink;
  private volatile Consumer<String> beforeAnswer = path -> {};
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
          beforeAnswer.accept(path);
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
    return connect(address, directory, step -> {});
  }

  private static Cluster connect(String address, Path directory, Consumer<String> progress) {
    return new SessionTarget()
        .connect(
            new Target.Settings(
                Map.of("rest.address", address), null, directory, directory, progress));
  }

  private String address() {
    return "127.0.0.1:" + flink.getAddress().getPort();
  }

  private void deploy() {
    try (Cluster cluster = connect(address())) {
      cluster.deploy(THREE_WORKERS, getClass().getClassLoader());
    }
  }

  /** A process that submits, and prints its progress. */
  static final class Submitter {
    private Submitter() {}

    public static void main(String[] args) {
      connect(args[0], Path.of(args[1]), System.out::println)
          .deploy(THREE_WORKERS, Submitter.class.getClassLoader());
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
  void successorCountsOnTheSlotsOfItsJobAndKeepsItsOptionsUnderFlags() {
    answer("/overview", "{'slots-total':5,'slots-available':1}");
    Map<String, String> submitted = Map.of("kept", "submit", "changed", "submit");
    Job job =
        (Job)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Job.class},
                (proxy, method, args) ->
                    method.getName().equals("deployment") ? THREE_WORKERS : submitted);
    Map<String, String> flags = Map.of("rest.address", address(), "changed", "flag");
    Map<String, String> all = new HashMap<>(flags);
    all.put("kept", "storm.yaml");
    var settings = new Target.Settings(all, flags, null, directory, directory, step -> {});

    try (Cluster cluster = new SessionTarget().connect(settings)) {
      assertThat(cluster.admitSuccessor(job, 4))
          .isEqualTo(Map.of("kept", "submit", "changed", "flag"));
      assertThatThrownBy(() -> cluster.admitSuccessor(job, 5))
          .hasMessageContaining("has 1 of its 5 slots free, but t needs 5 and holds only 3");
    }
    assertThat(changes).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"/jars/upload, 0", "/jars/1_gale-job.jar/run, 1"})
  void processThatIsEndedDuringARequestLeavesNoUploadAndNoJob(String request, int jobs)
      throws Exception {
    answer("/jars/1_gale-job.jar/run", "{}");
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<Void> ending = new CompletableFuture<>();
    beforeAnswer =
        path -> {
          if (path.equals(request)) {
            asked.complete(null);
            ending.join();
          }
        };
    Process submitter =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Submitter.class.getName(),
                address(),
                directory.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (BufferedReader progress = submitter.inputReader(UTF_8)) {
      asked.get(2, TimeUnit.MINUTES);
      submitter.toHandle().destroy();
      assertThat(progress.lines().anyMatch(line -> line.startsWith("Interrupted"))).isTrue();
      ending.complete(null);
      assertThat(submitter.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      ending.complete(null);
      submitter.destroyForcibly();
    }
    assertThat(changes).contains("DELETE /jars/1_gale-job.jar");
    assertThat(changes).filteredOn(change -> change.endsWith("/run")).hasSize(jobs);
    assertThat(changes.stream().filter(change -> change.startsWith("PATCH /jobs/")).distinct())
        .hasSize(jobs);
  }

  @Test
  void spellingsOfOneHostShareTheirStorage() {
    assertThat(
            Stream.of(
                    "127.0.0.1:81",
                    "LocalHost:81",
                    "http://[::1]:81/",
                    "a.test:81",
                    "A.test.:81",
                    "a.test:81/x")
                .map(address -> RestAddress.of(Map.of("rest.address", address)).folderName())
                .distinct())
        .containsExactly("127.0.0.1%3A81", "a.test%3A81", "a.test%3A81%2Fx");
  }

  @Test
  void missingAddressSaysWhereTheOptionMustStand() {
    assertThatThrownBy(() -> RestAddress.of(Map.of()))
        .hasMessageContainingAll("--jobmanager", "before the jar's name");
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
