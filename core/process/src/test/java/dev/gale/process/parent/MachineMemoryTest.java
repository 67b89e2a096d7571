package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineMemoryTest {
  private static final long MB = 1 << 20;

  private KernelFiles files;

  @BeforeEach
  void describeMachine(@TempDir Path root) throws IOException {
    files = new KernelFiles(root);
    files.machine(16_000, 9000);
  }

  private void group(String path, Object limit, long usedMb) throws IOException {
    files.write("sys/fs/cgroup/" + path + "/memory.max", limit);
    files.write("sys/fs/cgroup/" + path + "/memory.current", usedMb * MB);
    files.write(
        "sys/fs/cgroup/" + path + "/memory.stat",
        "anon 1\ninactive_file %d\nactive_file %d".formatted(30 * MB, 20 * MB));
  }

  @Test
  void withoutALimitItIsTheMachines() throws IOException {
    files.write("proc/self/cgroup", "0::/service");
    group("service", "max", 500);

    assertThat(MachineMemory.read(files.root())).contains(new MachineMemory(16_000, 9000));
  }

  @Test
  void tightestGroupAboveTheProcessCountsAndItsPageCacheIsAvailable() throws IOException {
    files.write("proc/self/cgroup", "0::/slice/service");
    group("slice/service", 2000 * MB, 500);
    group("slice", 4000 * MB, 3900);

    assertThat(MachineMemory.read(files.root())).contains(new MachineMemory(4000, 150));
  }

  @Test
  void containerOnVersion1SeesItsGroupAtTheMount() throws IOException {
    files.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a");
    files.write("sys/fs/cgroup/memory/memory.limit_in_bytes", 1000 * MB);
    files.write("sys/fs/cgroup/memory/memory.usage_in_bytes", 900 * MB);
    files.write(
        "sys/fs/cgroup/memory/memory.stat",
        "active_file 0\ntotal_inactive_file %d\ntotal_active_file %d".formatted(MB, 2 * MB));

    assertThat(MachineMemory.read(files.root())).contains(new MachineMemory(1000, 103));
  }

  @Test
  void systemWithoutProcHasNoFigures() {
    assertThat(MachineMemory.read(files.root().resolve("elsewhere"))).isEmpty();
  }

  @Test
  void workerIsRefusedWithTheFiguresOnceItWouldTakeFromTheReserve() {
    assertThat(new MachineMemory(16_000, 950).refusal()).isEmpty();
    assertThat(new MachineMemory(16_000, 949).refusal().orElseThrow())
        .contains("949 of the machine's 16000 MB", "needs 150 MB", "800 MB are kept free");
  }

  @Test
  void workersThatStartTogetherDoNotCountOnTheSameMemory(@TempDir Path cache) throws IOException {
    MachineMemory forTwo = new MachineMemory(16_000, 1100);
    Instant now = Instant.now();
    StartMarker first = StartMarker.in(cache);
    StartMarker second = StartMarker.in(cache);
    assertThat(forTwo.afterStarting(second.countOthers(now)).refusal()).isEmpty();

    StartMarker third = StartMarker.in(cache);
    assertThat(forTwo.afterStarting(third.countOthers(now)).refusal()).isPresent();

    first.close();
    assertThat(third.countOthers(now)).isOne();
    assertThat(third.countOthers(now.plusSeconds(3600))).isZero();
  }

  @Test
  void reserveHasAFloorAndACeiling() {
    assertThat(new MachineMemory(1000, 277).refusal()).isPresent();
    assertThat(new MachineMemory(1000, 278).refusal()).isEmpty();
    assertThat(new MachineMemory(1_000_000, 2198).refusal()).isEmpty();
  }
}
