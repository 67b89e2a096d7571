package dev.gale.bench.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessTest {
  @TempDir Path directory;

  @Test
  void closingEndsEvenADescendantThatIgnoresThePoliteSignal() throws Exception {
    ProcessBuilder parent = new ProcessBuilder("sh", "-c", "(trap '' TERM; exec sleep 60) & wait");
    List<ProcessHandle> descendants;
    try (ChildProcess process = ChildProcess.start("parent", parent, directory)) {
      descendants =
          await()
              .until(process::descendants, all -> all.stream().anyMatch(ChildProcessTest::sleeps));
    }
    await().until(() -> descendants.stream().noneMatch(ChildProcessTest::sleeps));
  }

  @Test
  void aFailureNamesTheProcessAndItsOutput() throws Exception {
    ProcessBuilder failing = new ProcessBuilder("sh", "-c", "exit 3");
    try (ChildProcess process = ChildProcess.start("client", failing, directory)) {
      assertThatThrownBy(() -> process.awaitSuccess(Duration.ofSeconds(30)))
          .hasMessage("client exited with code 3; see " + directory.resolve("client.out"));
    }
  }

  /** Unlike {@code isAlive}, this is false for a dead orphan that nobody has reaped. */
  private static boolean sleeps(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("sleep");
  }
}
