package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class FlinkSetupTest {

  private static FlinkSetup setUp(String... args) {
    StartOptions options = CommandLine.populateCommand(new StartOptions(), args);
    return FlinkSetup.of(
        new ClusterDirectory(Path.of("/gale")),
        "id",
        new ClusterPlan.Ports(1, 2, 3, null),
        options,
        Map.of());
  }

  @Test
  void heapIsTheWholeHeap() {
    assertThat(setUp("--heap=768m").taskManager().getJvmHeapMemorySize().getMebiBytes())
        .isEqualTo(768);
  }

  @Test
  void usersOptionsBeatTheDefaults() {
    FlinkSetup flink =
        setUp(
            "-Dtaskmanager.memory.process.size=4g",
            "-Dtaskmanager.numberOfTaskSlots=3",
            "-Denv.java.opts.all=-ea",
            "-Denv.java.opts.taskmanager=-Da=1  -Db=2");

    assertThat(flink.taskManager().getTotalProcessMemorySize().getMebiBytes()).isEqualTo(4096);
    assertThat(flink.options()).containsEntry("taskmanager.numberOfTaskSlots", "3");
    assertThat(flink.jvmFlags("taskmanager")).containsExactly("-ea", "-Da=1", "-Db=2");
  }

  @ParameterizedTest
  @CsvSource({
    "--heap=much, at least 256m",
    "--heap=100m, at least 256m",
    "--heap=1g -Dtaskmanager.memory.flink.size=2g, not both",
    "-Dtaskmanager.memory.process.size=10m, Flink rejects",
    "-Djobmanager.scheduler=Adaptive, default scheduler",
    "-Dweb.submit.enable=false, web.submit.enable: true"
  })
  void badOptionIsRefused(String args, String phrase) {
    assertThatThrownBy(() -> setUp(args.split(" ", -1)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(phrase);
  }
}
