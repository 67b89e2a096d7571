package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both ends of the socket, with a {@link PuppetWorker} in a real JVM. */
@Timeout(120)
@SuppressWarnings("NullAway.Init") // Each test starts a worker first.
class WorkerProcessTest {
  @TempDir Path directory;
  @TempDir Path logs;

  private WorkerSetup.Limits limits = WorkerSetup.Limits.DEFAULT;
  private RecordingHost host;
  private WorkerProcess worker;

  private void launch(String flag) {
    host = new RecordingHost(directory);
    WorkerSetup.Jvm jvm = new WorkerSetup.Jvm(true, null, List.of(), List.of(), "", limits);
    // In a container no class archive is built, which would outlast the test.
    TaskManagerSetup taskManager =
        new TaskManagerSetup(
            "host-a", logs, directory, 64, List.of(), TaskManagerSetup.Place.CONTAINER);
    worker =
        WorkerProcess.start(Deployments.with(List.of(flag), Map.of(), jvm), 0, host, taskManager);
  }

  private void start() throws Exception {
    launch("-Dunused=true");
    worker.started().get();
  }

  @AfterEach
  void close() {
    worker.close();
  }

  private String order(String order) throws InterruptedException {
    worker.control(order.getBytes(UTF_8));
    return next();
  }

  private String next() throws InterruptedException {
    return host.calls.take();
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
  }

  /** A process that nobody has reaped yet has no command. */
  private static void assertEnds(String pid) {
    eventually(
        () ->
            assertThat(ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()))
                .isEmpty());
  }

  private void assertFailure(String call, String... phrases) {
    assertThat(call).startsWith("fail over: ").contains(phrases);
    assertThat(host.errors)
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.component()).isEqualTo("__system");
              assertThat(error.stackTrace()).contains(phrases);
              assertThat(error.host()).isEqualTo("host-a");
              assertThat(error.isCrash()).isTrue();
            });
  }

  @Test
  void everyCallCrossesTheSocketAndACloseLeavesNoProcess() throws Exception {
    start();

    worker.receive(new byte[] {1, 2});
    assertThat(List.of(next(), next())).containsExactly("spout>bolt 1[1, 2]", "feedback 0[1, 2]");
    worker.requestReport();
    assertThat(next()).isEqualTo("report");

    worker.restore(new Notes(Map.of("spout", Map.of("offset", "9"))), true);
    worker.cut(4);
    worker.saved(4);
    worker.commit(4);
    worker.release(4);
    assertThat(List.of(next(), next(), next(), next(), next()))
        .containsExactly(
            "recovery true", "cut 4 {spout={offset=9}}", "saved 4", "committed 4", "released 4");

    assertThat(order("state")).isEqualTo("open bolt 1 counts 2");
    assertThat(next()).isEqualTo("99 entries, one of 10006 bytes, deleted: true");
    assertThat(order("storage")).isEqualTo("[blobs/a] 600000");
    assertThat(next()).isEqualTo("no missing");
    assertThat(worker.suspend()).isTrue();
    assertThat(worker.rejoin()).isFalse();
    assertThat(order("nonsense")).startsWith("fail over: ").contains("No order nonsense");

    String jvm = order("pid");
    String child = order("spawn");
    worker.close();

    assertThat(next()).isEqualTo("closed");
    assertThat(ProcessHandle.of(Long.parseLong(jvm))).isEmpty();
    assertEnds(child);
    assertThat(host.errors).isEmpty();
  }

  private Number metric(String name) {
    WorkerHost.Metric metric = Objects.requireNonNull(host.metrics.get("bolt/3/" + name));
    return metric.value().get();
  }

  @Test
  void trafficAndMetricsFollowTheWorker() throws Exception {
    start();
    eventually(() -> assertThat(host.metrics).containsOnlyKeys("bolt/3/frames", "bolt/3/half"));

    worker.receive(new byte[0]);

    eventually(() -> assertThat(metric("half")).isEqualTo(0.5));
    assertThat(metric("frames")).isEqualTo(1L);
    eventually(() -> assertThat(worker.traffic("bolt")).isEqualTo(new Worker.Traffic(1, 4, true)));
    assertThat(worker.traffic("spout")).isEqualTo(new Worker.Traffic(1, 5, false));
    assertThat(host.calls).doesNotContain("read");
    host.metrics.values().forEach(metric -> metric.onRead().run());
    eventually(() -> assertThat(host.calls).contains("read"));
  }

  @Test
  void exitNamesTheThreadAndTheWorkerIsStillClosed() throws Exception {
    start();

    assertFailure(order("exit"), "thread 'quitter' called System.exit", "PuppetWorker");

    worker.close();
    assertThat(next()).isEqualTo("closed");
  }

  @Test
  void haltNamesTheStatusAndEndsWhatTheWorkerStarted() throws Exception {
    start();
    String child = order("spawn");

    assertFailure(order("halt"), "exited with status 7");

    assertEnds(child);
    assertThat(worker.suspend()).isFalse();
  }

  @Test
  void fullHeapIsNamedWithItsSize() throws Exception {
    start();

    assertFailure(order("fill heap"), "ran out of memory", "Java heap space", "64 MB");
  }

  @Test
  void flagThatTheJvmRefusesIsNamed() throws Exception {
    launch("-javaagent:missing.jar");

    assertFailure(next(), "exited with status 1", "missing.jar");
    assertThat(worker.started()).isNotDone();
  }

  @Test
  void frozenJvmIsEnded() throws Exception {
    limits =
        new WorkerSetup.Limits(
            limits.start(),
            Duration.ofSeconds(3),
            limits.shutdown(),
            limits.threads(),
            limits.openFiles());
    start();
    String jvm = order("pid");

    assertThat(new ProcessBuilder("bash", "-c", "kill -STOP " + jvm).start().waitFor()).isZero();

    assertFailure(next(), "has not answered for 3 s");
    assertEnds(jvm);
  }

  @Test
  void floodedLogIsRotatedAndStillTakesWhatIsPrinted() throws Exception {
    start();

    assertThat(order("flood")).isEqualTo("flooded");
    worker.close();

    File[] files = logs.toFile().listFiles((folder, name) -> name.contains(".log"));
    assertThat(files).hasSize(5).allMatch(file -> file.length() <= 52 << 20);
    assertThat(lastLineOfLog()).endsWith("STDOUT: Printed with password=*****");
  }

  private String lastLineOfLog() throws IOException {
    File[] ports = logs.resolve("workers-artifacts/" + Deployments.ID).toFile().listFiles();
    List<String> lines =
        Files.readAllLines(Objects.requireNonNull(ports)[0].toPath().resolve("worker.log"));
    String last = lines.get(lines.size() - 1);
    return last.substring(0, Math.min(200, last.length()));
  }
}
