package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.WorkerSetup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each call stands for a second, so no test waits. */
class WatchdogTest {
  private static final WorkerSetup.Limits LIMITS =
      new WorkerSetup.Limits(Duration.ZERO, Duration.ofSeconds(30), Duration.ZERO, 100, 70);

  private KernelFiles files;
  private Watchdog watchdog;

  @BeforeEach
  void watchAHealthyWorker(@TempDir Path root) throws IOException {
    files = new KernelFiles(root);
    files.machine(16_000, 9000);
    status(30, 64, 80);
    systemLimit("unlimited");
    watchdog = new Watchdog(LIMITS, root, 7, true);
    assertThat(watchdog.inspect()).isEmpty();
  }

  private void status(int threads, int fileTable, long residentMb) throws IOException {
    files.write(
        "proc/7/status",
        "Name:\tjava\nFDSize:\t%d\nVmRSS:\t  %d kB\nThreads:\t%d"
            .formatted(fileTable, residentMb << 10, threads));
  }

  private void systemLimit(Object limit) throws IOException {
    files.write("proc/7/limits", "Limit  Soft Limit\nMax open files   " + limit + "   99999 files");
  }

  private void openFiles(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      files.write("proc/7/fd/" + i, "");
    }
  }

  private void assertToleratesSilence(int seconds) {
    for (int i = 0; i < seconds; i++) {
      assertThat(watchdog.afterSilentSecond()).isEmpty();
    }
  }

  @Test
  void kernelIsToldToPickTheWorkerFirst() {
    assertThat(files.root().resolve("proc/7/oom_score_adj")).hasContent("500");
  }

  @Test
  void pauseUpToTheLimitIsAllowedAndAnyMessageStartsTheCountAgain() {
    assertToleratesSilence(30);
    watchdog.heardFromWorker();
    assertToleratesSilence(30);

    assertThat(watchdog.afterSilentSecond().orElseThrow())
        .contains("not answered for 30 s", "topology.worker.timeout.secs");
  }

  @Test
  void freezeIsNoticedWithoutProc() {
    watchdog = new Watchdog(LIMITS, files.root().resolve("elsewhere"), 7, true);

    assertToleratesSilence(30);
    assertThat(watchdog.afterSilentSecond()).isPresent();
  }

  @Test
  void threadsOverTheLimitAreALeakAlsoInASilentWorker() throws IOException {
    status(100, 64, 80);
    assertThat(watchdog.inspect()).isEmpty();

    status(101, 64, 80);
    assertThat(watchdog.afterSilentSecond().orElseThrow())
        .contains("101 threads", "gale.worker.max.threads is 100");
  }

  @Test
  void filesOverTheLimitAreALeakAtOnce() throws IOException {
    status(30, 128, 80);
    openFiles(70);
    assertThat(watchdog.inspect()).isEmpty();

    openFiles(71);
    assertThat(watchdog.inspect().orElseThrow())
        .contains("71 open files", "gale.worker.max.open.files is 70");
  }

  @Test
  void filesAtTheSystemsLowerLimitAreALeakWithinFiveSeconds() throws IOException {
    systemLimit(50);
    openFiles(50);

    assertToleratesSilence(4);
    assertThat(watchdog.inspect().orElseThrow()).contains("50 open files", "ulimit -n");
  }

  @Test
  void onlyAWorkerThatKeepsGrowingPaysForAFullMachine() throws IOException {
    status(30, 64, 500);
    assertThat(watchdog.inspect()).isEmpty();

    files.machine(16_000, 399);
    status(30, 64, 515);
    assertThat(watchdog.inspect()).isEmpty();

    status(30, 64, 599);
    assertThat(watchdog.inspect()).isEmpty();
    status(30, 64, 700);
    assertThat(watchdog.inspect().orElseThrow()).contains("grown to 700 MB", "only 399");
  }

  @Test
  void whatAWorkerHadAtTheFirstLookIsNoGrowth() throws IOException {
    files.machine(16_000, 10);
    status(30, 64, 900);
    assertThat(new Watchdog(LIMITS, files.root(), 7, true).inspect()).isEmpty();
  }

  @Test
  void workerInAContainerMayFillIt() throws IOException {
    watchdog = new Watchdog(LIMITS, files.root(), 7, false);
    files.machine(16_000, 10);
    status(30, 64, 15_000);

    assertThat(watchdog.inspect()).isEmpty();
  }
}
