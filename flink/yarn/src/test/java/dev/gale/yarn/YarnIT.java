package dev.gale.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.acme.Witness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/gale against real Hadoop servers. After a failure their logs stay in the sandbox. */
class YarnIT {
  private static final int TIMEOUT_SECONDS = 150;
  private static final org.apache.hadoop.fs.Path STORAGE =
      new org.apache.hadoop.fs.Path(".gale/yarn");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path sandbox;

  private static HadoopServers hadoop;
  private static Gale gale;
  private static Path jar;

  @TempDir Path witnessed;

  @BeforeAll
  static void startHadoop() throws Exception {
    hadoop = new HadoopServers(Files.createDirectory(sandbox.resolve("hadoop")));
    hadoop.start(/* nodes= */ 2);
    gale = new Gale(sandbox, hadoop.configFolder(), List.of());
    jar = gale.packWitness();
  }

  @AfterAll
  static void stopHadoop() {
    hadoop.close();
  }

  /** One story, since each deployment is slow. */
  @Test
  void aTopologyRunsOutlivesItsContainersAndLeavesNothing() throws Exception {
    Path blob = Files.writeString(sandbox.resolve("blob"), "from the blob store");
    gale.succeed("blobstore create", "--file", blob, "words");
    gale.succeed(
        "jar",
        submission(
            "-ynm",
            "My words",
            "-yt",
            Files.writeString(sandbox.resolve("shipped.txt"), "from -yt"),
            "-Dgale.yarn.generate-key=true",
            "-Denv.java.opts.jobmanager=-Ddb.password=hunter2",
            "-c",
            "topology.blobstore.map={\"words\":{\"localname\":\"blob.txt\"}}"));
    List<Properties> first = awaitWorkers(worker -> worker.containsKey("acked"));
    first.forEach(YarnIT::assertIsSetUpByTheTopology);
    try (Dashboard dashboard = new Dashboard(gale)) {
      assertIsStagedLoggedAndGuarded();
      dashboard.assertShowsProfilesAndSaves("witness");
    }

    List<Properties> second = loseATaskManager(first);
    // With state and several workers, Flink may hand them each other's slots.
    gale.succeed("rebalance", "witness", "-w", "0", "-n", "1");
    List<Properties> third = awaitOthersThan(second);
    gale.succeed("deactivate", "witness");
    List<Properties> inactive = awaitWorkers(worker -> worker.get("state").equals("inactive"));
    loseTheJobManager(1);
    await()
        .atMost(TIMEOUT_SECONDS, SECONDS)
        .untilAsserted(() -> assertThat(gale.succeed("list")).containsPattern("witness +INACTIVE"));
    gale.succeed("activate", "witness");
    List<Properties> kept = awaitWorkers(worker -> worker.get("state").equals("active"));
    assertThat(kept)
        .extracting(it -> it.get("pid"))
        .isEqualTo(inactive.stream().map(it -> it.get("pid")).toList());

    assertThat(witnessed.resolve("main")).hasContent("ran");

    String withoutZooKeeper = "-Dhigh-availability.type=NONE";
    gale.succeed(
        "upgrade",
        withoutZooKeeper,
        "witness",
        "--drain-secs",
        "0",
        jar,
        Witness.class.getName(),
        "witness",
        witnessed);
    List<Properties> fourth = awaitOthersThan(third);
    loseTheJobManager(2);
    assertThat(
            Stream.of(second, third, fourth, awaitOthersThan(fourth))
                .flatMap(List::stream)
                .map(it -> it.get("id")))
        .containsOnly(first.get(0).get("id"));
    assertThat(witnessed.resolve("tuple-9")).as("state from all five lives").exists();
    assertThat(gale.succeed("logs", "witness")).contains("The witness is open");

    gale.succeed("kill", "witness", "-w", "0");
    assertThat(workers()).allMatch(worker -> worker.get("state").equals("closed"));
    assertNothingIsLeft();
  }

  private List<Properties> awaitOthersThan(List<Properties> before) {
    List<Object> pids = before.stream().map(worker -> worker.get("pid")).toList();
    return awaitWorkers(worker -> !pids.contains(worker.get("pid")) && worker.containsKey("acked"));
  }

  private static void assertIsSetUpByTheTopology(Properties worker) {
    assertThat(worker)
        .containsEntry("property", Witness.TEXT)
        .containsEntry("variable", Witness.TEXT + "'")
        .containsEntry("blob.txt", "from the blob store")
        .containsEntry("shipped.txt", "from -yt");
    assertThat(worker.getProperty("flags")).contains("-Xmx300m").containsOnlyOnce("-Xmx");
  }

  private static void assertIsStagedLoggedAndGuarded() throws Exception {
    ApplicationReport application = liveApplications().get(0);
    assertThat(application.getName()).isEqualTo("My words");
    assertThat(application.getApplicationResourceUsageReport().getNumUsedContainers()).isEqualTo(3);
    assertThat(hadoop.yarn().getNodeReports())
        .hasSize(2)
        .allMatch(node -> node.getNumContainers() > 0);
    assertThat(jobFiles()).contains("gale-job.jar").anyMatch(it -> it.startsWith("flink-runtime"));
    assertThat(hadoop.hdfs().getFileStatus(STORAGE).getPermission()).hasToString("rwx------");

    Path logs = hadoop.containerLogs().resolve(application.getApplicationId().toString());
    StringBuilder logged = new StringBuilder();
    try (Stream<Path> files = Files.walk(logs)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        logged.append(Files.readString(file));
      }
    }
    assertThat(
            List.of("The witness is open", "dev.gale.flink.guard.RestGuard", "-Ddb.password=*****"))
        .allMatch(logged.toString()::contains);
    assertThat(logged.toString().lines()).noneMatch(line -> line.matches(".*digest.{1,4}gale:.*"));
    assertThat(logged.toString().lines()).noneMatch(line -> line.contains(Witness.TEXT + "'"));

    assertThat(listeningAddresses()).isNotEmpty().allMatch(it -> it.contains("127.0.0.1"));
    assertRefusesAClientWithoutTheKey(application.getRpcPort());
  }

  private static void assertRefusesAClientWithoutTheKey(int restPort) throws Exception {
    SSLContext keyless = SSLContext.getInstance("TLS");
    keyless.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
    try (var rest = (SSLSocket) keyless.getSocketFactory().createSocket("127.0.0.1", restPort)) {
      rest.setEnabledProtocols(new String[] {"TLSv1.2"}); // 1.3 refuses after the handshake.
      assertThatThrownBy(rest::startHandshake).isInstanceOf(IOException.class);
    }
  }

  private List<Properties> loseATaskManager(List<Properties> before) {
    String pid = before.get(0).getProperty("pid");
    ProcessHandle lost = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    kill(process -> isJava(process) && isTaskManagerOf(lost, process));
    List<Properties> after =
        awaitWorkers(worker -> !worker.get("pid").equals(pid) && worker.containsKey("acked"));
    assertThat(after.get(1)).as("the spout in the other container").isEqualTo(before.get(1));
    assertThat(isJava(lost)).as("the worker of the lost TaskManager runs").isFalse();
    return after;
  }

  private static boolean isTaskManagerOf(ProcessHandle worker, ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("/taskmanager.log")
        && process.descendants().anyMatch(worker::equals);
  }

  private static boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("java");
  }

  /** Returns when the next one has its workers' containers. */
  private static void loseTheJobManager(int workers) {
    kill(process -> isJava(process) && isJobManager(process));
    await()
        .atMost(TIMEOUT_SECONDS, SECONDS)
        .until(
            () -> liveApplications().get(0),
            report ->
                report.getCurrentApplicationAttemptId().getAttemptId() == 2
                    && report.getApplicationResourceUsageReport().getNumUsedContainers()
                        == 1 + workers);
  }

  private static boolean isJobManager(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("/jobmanager.log");
  }

  private static void kill(Predicate<ProcessHandle> container) {
    List<ProcessHandle> found = hadoop.processes().filter(container).toList();
    assertThat(found).hasSize(1);
    found.get(0).destroyForcibly();
  }

  @Test
  @Tag("long")
  void aGaleClusterKeepsItsStorageOnHdfs() throws Exception {
    Path home = gale.newHome();
    Files.writeString(home.resolve("storm.yaml"), "gale.storage.dir: hdfs:///apps/gale\n");
    gale.succeedIn(home, "cluster start", "--port=0", "--flink-port=0");
    try {
      gale.succeedIn(home, "jar", jar, Witness.class.getName(), "witness", witnessed);

      awaitWorkers(worker -> worker.containsKey("acked"));
      assertThat(hadoop.hdfs().globStatus(new org.apache.hadoop.fs.Path("/apps/gale/topologies/*")))
          .hasSize(1);
    } finally {
      gale.succeedIn(home, "cluster stop");
    }
  }

  @Test
  void anUnknownQueueIsNamed() throws Exception {
    assertThat(gale.fail("jar", submission("-yqu", "nowhere"))).contains("unknown queue: nowhere");
    assertNothingIsLeft();
  }

  @Test
  void aQueueWithNoRoomForTheJobManagerIsNamed() throws Exception {
    assertThat(gale.fail("jar", submission("-yqu", "shut", "-Dgale.start.blocked-timeout=2s")))
        .contains("shut has no room for its JobManager");
    assertNothingIsLeft();
  }

  @Test
  void aQueueWithNoRoomForTheWorkersIsNamed() throws Exception {
    assertThat(gale.fail("jar", submission("-yqu", "narrow", "-Dgale.start.blocked-timeout=8s")))
        .contains("narrow has room for 0 of its 2 workers");
    assertNothingIsLeft();
  }

  @Test
  @Tag("long")
  void taskManagersThatCannotStartAreNamed() throws Exception {
    Object[] submission =
        submission(
            "-Denv.java.opts.taskmanager=-javaagent:missing.jar",
            "-Dmetrics.fetcher.update-interval=1s",
            "-Dgale.start.blocked-timeout=10s");
    assertThat(gale.fail("jar", submission))
        .contains("TaskManagers exit as they start", "yarn logs");
    assertNothingIsLeft();
  }

  @Test
  void aContainerLargerThanYarnAllowsIsRefused() throws Exception {
    assertThat(gale.fail("jar", submission("-ytm", "5g")))
        .contains("Each worker needs a container of 5120 MB, but YARN allows at most 2560");
    assertNothingIsLeft();
  }

  private Object[] submission(Object... flags) {
    List<Object> args = new ArrayList<>(List.of(flags));
    args.add("-Denv.java.opts.all=" + String.join(" ", HadoopServers.QUICK_START));
    args.add("--start-empty"); // The tests share a name.
    args.addAll(List.of(jar, Witness.class.getName(), "witness", witnessed));
    return args.toArray();
  }

  private List<Properties> workers() throws IOException {
    return List.of(Witness.read(witnessed, 0), Witness.read(witnessed, 1));
  }

  private List<Properties> awaitWorkers(Predicate<Properties> condition) {
    return await()
        .atMost(TIMEOUT_SECONDS, SECONDS)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(this::workers, workers -> workers.stream().allMatch(condition));
  }

  private static List<ApplicationReport> liveApplications() throws Exception {
    return hadoop
        .yarn()
        .getApplications(EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING));
  }

  private static List<String> jobFiles() throws IOException {
    List<String> names = new ArrayList<>();
    var files = hadoop.hdfs().listFiles(STORAGE, true);
    while (files.hasNext()) {
      var file = files.next().getPath();
      if (!file.toString().matches(".*/(blobs|checkpoints|runs|savepoints)/.*")) {
        names.add(file.getName());
      }
    }
    return names;
  }

  /** Of the servers and the containers. */
  private static List<String> listeningAddresses() throws IOException {
    Set<String> owners =
        hadoop.processes().map(it -> "pid=" + it.pid() + ",").collect(Collectors.toSet());
    Process ss = new ProcessBuilder("ss", "-Hltnp").start();
    return new String(ss.getInputStream().readAllBytes(), UTF_8)
        .lines()
        .filter(socket -> owners.stream().anyMatch(socket::contains))
        .map(socket -> socket.split(" +", -1)[3])
        .toList();
  }

  private static void assertNothingIsLeft() throws Exception {
    assertThat(jobFiles()).isEmpty();
    // An application that has signed off is live until its JobManager exits.
    await().atMost(TIMEOUT_SECONDS, SECONDS).until(YarnIT::liveApplications, List::isEmpty);
  }
}
