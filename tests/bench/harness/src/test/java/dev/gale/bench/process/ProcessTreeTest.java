package dev.gale.bench.process;

import static dev.gale.bench.process.ProcessTree.BESIDE_WORKERS;
import static dev.gale.bench.process.ProcessTree.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bench.process.ProcessTree.CpuTime;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProcessTreeTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void findsWorkersByDescentThoughTheyHaveSessionsOfTheirOwn(@TempDir Path directory)
      throws Exception {
    ProcessBuilder script = new ProcessBuilder("sh", "-c", "setsid sh -c 'sleep 60 & wait' & wait");
    try (ChildProcess daemon = ChildProcess.start("daemon", script, directory)) {
      List<ProcessHandle> family = await().until(daemon::descendants, all -> all.size() == 2);
      Map<Long, String> daemons = Map.of(daemon.pid(), "daemon");
      ProcessTree tree = new ProcessTree(daemons, Set.of(family.get(0).pid()));

      assertThat(tree.mebibytes()).containsOnlyKeys("daemon", WORKERS, BESIDE_WORKERS);
      assertThat(tree.mebibytes().get("daemon")).isPositive();
      assertThat(tree.coresDuring(Duration.ZERO))
          .containsOnlyKeys("daemon", WORKERS, BESIDE_WORKERS);
      assertThat(new ProcessTree(daemons, Set.of(daemon.pid())).mebibytes())
          .containsOnlyKeys("daemon", BESIDE_WORKERS);
    }
  }

  @Test
  void refusesToLeaveAWorkerUncounted() {
    assertThatThrownBy(new ProcessTree(Map.of(), Set.of(7L))::mebibytes)
        .hasMessage("worker 7 is not among the cluster's processes");
  }

  @Test
  void countsTheTimeOfEndedChildrenWhateverTheCommandIsCalled() {
    String stat = "9 (a) (b c) S 1 9 9 0 -1 4194304 11 12 13 14 100 20 3000 5 20 0 1 0 77";
    assertThat(ProcessTree.cpuSeconds(stat)).isEqualTo(31.25);
  }

  @Test
  void readsThePssAndNotItsParts() {
    String rollup = "Rss:    9000 kB\nPss:    1536 kB\nPss_Anon:  1024 kB\nSwapPss:  8 kB\n";
    assertThat(ProcessTree.pssMebibytes(rollup)).isEqualTo(1.5);
  }

  @Test
  void chargesAChildThatEndsOnlyForItsTimeInTheWindow() {
    CpuTime start = new CpuTime(0, Map.of("daemon", 10.0, BESIDE_WORKERS, 5.0));
    CpuTime end = new CpuTime(4_000_000_000L, Map.of("daemon", 17.0));
    assertThat(ProcessTree.total(end.coresSince(start))).isEqualTo(0.5);
  }
}
