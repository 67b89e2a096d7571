package dev.gale.application.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.WorkerSetup;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerFilesTest {
  private static final String AWKWARD = "it's \"a  b\" $HOME `id` \\n #x {{PWD}} <LOG_DIR>\n@next";

  @TempDir Path container;
  private final Configuration options = new Configuration();

  /** Stands in for a TaskManager. */
  public static void main(String[] args) {
    System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
    System.out.println("TEXT=" + System.getenv("TEXT") + " BASH_ENV=" + System.getenv("BASH_ENV"));
  }

  private String startJvm(List<String> jvmOptions, Map<String, String> environment)
      throws Exception {
    var setup = new WorkerSetup(768, 0, 1, jvmOptions, environment);
    for (var file : WorkerFiles.install(setup, ".", options).entrySet()) {
      Files.writeString(container.resolve(file.getKey()), file.getValue());
    }
    String command =
        "\"$0\" %s %s -cp \"$1\" %s"
            .formatted(
                options.get(CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS),
                options.get(CoreOptions.FLINK_TM_JVM_OPTIONS, ""),
                getClass().getName());
    String java = System.getProperty("java.home") + "/bin/java";
    ProcessBuilder bash =
        new ProcessBuilder("bash", "-c", command, java, System.getProperty("java.class.path"))
            .directory(container.toFile())
            .redirectErrorStream(true);
    String prefix = "containerized.taskmanager.env.";
    options.toMap().entrySet().stream()
        .filter(option -> option.getKey().startsWith(prefix))
        .forEach(it -> bash.environment().put(it.getKey().replace(prefix, ""), it.getValue()));
    Process jvm = bash.start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void textReachesTheJvmUnchanged() throws Exception {
    assertThat(startJvm(List.of("-Dtext=" + AWKWARD), Map.of("TEXT", AWKWARD)))
        .contains("-Dtext=" + AWKWARD + "]")
        .contains("TEXT=" + AWKWARD + " BASH_ENV=null");
  }

  @Test
  void theTopologyChoosesItsCollector() throws Exception {
    assertThat(startJvm(List.of("-XX:+UseParallelGC"), Map.of())).contains("UseParallelGC");
  }

  @Test
  void aCollectorThatJavaHasDroppedDoesNotStopTheWorker() throws Exception {
    assertThat(startJvm(List.of("-XX:+UseConcMarkSweepGC"), Map.of())).contains("TEXT=");
  }

  @Test
  void flinkOptionsBeatTheTopologys() throws Exception {
    options.set(CoreOptions.FLINK_TM_JVM_OPTIONS, "-XX:+UseSerialGC");
    options.setString("containerized.taskmanager.env.TEXT", "flink");
    assertThat(startJvm(List.of("-XX:+UseG1GC"), Map.of("TEXT", "storm")))
        .contains("UseSerialGC", "TEXT=flink")
        .doesNotContain("UseG1GC");
  }

  @Test
  void refusesVariablesThatCannotBeSet() {
    assertThatThrownBy(() -> startJvm(List.of(), Map.of("A;B", "x")))
        .hasMessageContaining("topology.environment cannot set \"A;B\"");
    assertThatThrownBy(() -> startJvm(List.of(), Map.of("CLASSPATH", "x")))
        .hasMessageContaining("--jars");
  }
}
