package dev.gale.application.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessSpec;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerOptionsTest {

  private static final WorkerSetup SETUP =
      new WorkerSetup(3000, 100, 1, List.of(), Map.of(), WorkerSetup.Jvm.DEFAULT);

  private static Configuration options(Map<String, String> user) {
    Deployment deployment =
        new Deployment(
            "t-1", "t", 2, List.of(), ClassPath.INHERITED, SETUP, new byte[0], new byte[0]);
    return ContainerOptions.of(Launch.of(deployment, user, null), new Configuration());
  }

  private static TaskExecutorProcessSpec taskManager(Map<String, String> user) {
    return TaskExecutorProcessUtils.processSpecFromConfig(options(user));
  }

  @Test
  void givesAWorkerItsMemoryOnTopOfFlinks() {
    TaskExecutorProcessSpec sizes = taskManager(Map.of());
    assertThat(sizes.getTaskHeapSize().getMebiBytes()).isEqualTo(3000);
    assertThat(sizes.getTaskOffHeapSize().getMebiBytes()).isEqualTo(100);
    assertThat(sizes.getManagedMemorySize().getMebiBytes()).isEqualTo(16);
    assertThat(sizes.getNumSlots()).isEqualTo(1);
  }

  @Test
  void aTotalFromTheUserBeatsTheWorkersHeap() {
    TaskExecutorProcessSpec sizes = taskManager(Map.of("taskmanager.memory.process.size", "2g"));
    assertThat(sizes.getTotalProcessMemorySize().getMebiBytes()).isEqualTo(2048);
    assertThat(sizes.getTaskHeapSize().getMebiBytes()).isBetween(1000, 1200);
  }

  @ParameterizedTest
  @CsvSource({"30, 8, 64", "30, 40, 64", "200, 8, 64", "5, 1000, 250"})
  void networkMemoryFollowsFromEdgesAndWorkersAndNotFromTheHeap(
      int edges, int workers, int mebibytes) {
    List<Deployment.Vertex> vertices =
        IntStream.range(0, edges)
            .mapToObj(i -> new Deployment.Vertex("c" + i, List.of("c" + (i - 1))))
            .toList();
    Deployment deployment =
        new Deployment(
            "t-1", "t", workers, vertices, ClassPath.INHERITED, SETUP, new byte[0], new byte[0]);

    TaskExecutorProcessSpec sizes =
        TaskExecutorProcessUtils.processSpecFromConfig(
            ContainerOptions.of(Launch.of(deployment, Map.of(), null), new Configuration()));

    assertThat(sizes.getNetworkMemSize().getMebiBytes()).isEqualTo(mebibytes);
  }

  @Test
  void theAdaptiveSchedulerIsRefused() {
    assertThatThrownBy(() -> options(Map.of("jobmanager.scheduler", "adaptive")))
        .hasMessageContaining("fewer workers");
    assertThatThrownBy(() -> options(Map.of("scheduler-mode", "reactive")))
        .hasMessageContaining("fewer workers");
  }

  @Test
  void aJobManagerHeapFromTheUserBeatsTheDefaultTotal() {
    Configuration options = options(Map.of("jobmanager.memory.heap.size", "2g"));
    assertThat(options.contains(JobManagerOptions.TOTAL_PROCESS_MEMORY)).isFalse();
  }

  @Test
  void theUsersJvmFlagsFollowGalesInsteadOfReplacingThem() {
    Configuration options = options(Map.of("env.java.default-opts.all", "-Dmine=1"));
    assertThat(options.get(CoreOptions.FLINK_DEFAULT_JVM_OPTIONS))
        .contains("--add-opens=java.base/java.util=ALL-UNNAMED")
        .endsWith(" -Dmine=1");
  }
}
