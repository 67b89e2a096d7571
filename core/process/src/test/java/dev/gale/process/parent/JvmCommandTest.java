package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.WorkerSetup;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmCommandTest {
  private List<String> childOpts = List.of();
  private Map<String, String> variables = Map.of();
  private boolean isHeapNamed;
  private @Nullable String javaHome;
  private List<String> taskManagersFlags = List.of();
  private int taskManagersHeapMb = 1024;
  private Place place = Place.MACHINE;

  private JvmCommand command() {
    WorkerSetup.Jvm jvm =
        new WorkerSetup.Jvm(
            isHeapNamed, javaHome, List.of(), List.of(), "/native", WorkerSetup.Limits.DEFAULT);
    return new JvmCommand(
        Deployments.with(childOpts, variables, jvm),
        new TaskManagerSetup(
            "host-a",
            Path.of("/logs"),
            Path.of("/cache"),
            taskManagersHeapMb,
            taskManagersFlags,
            place),
        6701,
        Path.of("/work"));
  }

  private List<String> flags() {
    return command().flags(List.of("-Down=1"));
  }

  @Test
  void workerGetsStormsProperties() {
    assertThat(flags())
        .contains(
            "-Dstorm.id=words-1-2",
            "-Dworker.id=words-1-2-6701",
            "-Dworker.port=6701",
            "-Dstorm.log.dir=/logs",
            "-Dworkers.artifacts=/logs/workers-artifacts",
            "-Dlogfile.name=worker.log",
            "-Djava.io.tmpdir=/work/tmp");
  }

  @Test
  void topologysFlagsComeLastAndSoWin() {
    taskManagersFlags = List.of("-Dwho=taskmanager");
    childOpts = List.of("-Dwho=topology");

    assertThat(flags()).endsWith("-Down=1", "-Dwho=taskmanager", "-Dwho=topology");
  }

  @Test
  void taskManagersSizesAgentsAndPortsAreNotInherited() {
    taskManagersFlags =
        List.of(
            "-Xmx9g",
            "-XX:MaxDirectMemorySize=1m",
            "-XX:+UseG1GC",
            "-javaagent:a.jar",
            "-agentlib:jdwp=address=5005",
            "-Dcom.sun.management.jmxremote.port=9010",
            "-Xlog:gc:file=gc.log",
            "-Dlog4j.configurationFile=flink.properties");

    assertThat(flags()).doesNotContainAnyElementsOf(taskManagersFlags);
  }

  @Test
  void stormsPlaceholdersAreFilledIn() {
    isHeapNamed = true;
    childOpts =
        List.of(
            "-Da=1%ID%,%WORKER-PORT%,%WORKER-ID%,%TOPOLOGY-ID%",
            "-Db=%HEAP-MEM%,%OFF-HEAP-MEM%,%LIMIT-MEM%");

    assertThat(flags()).endsWith("-Da=16701,6701,words-1-2-6701,words-1-2", "-Db=256,32,288");
  }

  @Test
  void heapIsTheNamedOneOrElseTheLargerOfTheTopologysAndTheClusters() {
    assertThat(flags()).contains("-Xmx1024m");
    taskManagersHeapMb = 100;
    assertThat(flags()).contains("-Xmx256m");
    taskManagersHeapMb = 1024;
    isHeapNamed = true;
    assertThat(flags()).contains("-Xmx256m");
    place = Place.CONTAINER;
    assertThat(flags()).contains("-Xmx1024m");
  }

  @Test
  void noSecondCollectorIsNamedBesideTheUsers() {
    String collector = "-XX:\\+Use\\w+GC";
    assertThat(flags()).filteredOn(flag -> flag.matches(collector)).hasSize(1);

    childOpts = List.of("-XX:+UseZGC");
    assertThat(flags()).filteredOn(flag -> flag.matches(collector)).containsExactly("-XX:+UseZGC");

    childOpts = List.of();
    variables = Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseZGC");
    assertThat(flags()).noneMatch(flag -> flag.matches(collector));
  }

  @Test
  void nativeLibrariesAreLookedForInTheJarsResourcesFirst() {
    String path = "/work/resources/[^:]+:/work/resources:/native(:.*)?";

    assertThat(flags()).anyMatch(flag -> flag.matches("-Djava.library.path=" + path));
    assertThat(command().environment().get("LD_LIBRARY_PATH")).matches(path);

    variables = Map.of("LD_LIBRARY_PATH", "/mine", "A", "b");
    assertThat(command().environment()).containsAllEntriesOf(variables);
  }

  @Test
  void missingJdkIsNamedWithItsSettingAndHost() {
    javaHome = "/no/such/jdk";

    assertThatThrownBy(() -> command().java())
        .isInstanceOf(WorkerFailure.class)
        .hasMessageContainingAll("gale.worker.java.home", "host-a", "/no/such/jdk/bin/java");
  }

  @Test
  void flagsAreSplitOutsideQuotesAndALoneQuoteIsKept() {
    assertThat(JvmFlags.split(" -Da=\"b c\"  '-Dd=e f' -Dpw=ab'c "))
        .containsExactly("-Da=b c", "-Dd=e f", "-Dpw=ab'c");
  }

  /** Prints the property that is named. */
  static final class Printer {
    private Printer() {}

    public static void main(String[] args) {
      System.out.print(System.getProperty(args[0]));
    }
  }

  @Test
  void anyFlagReachesARealJvmThroughTheArgumentFile(@TempDir Path folder) throws Exception {
    String value = " a \"b\" 'c' \\n \\ #d @e $f\t\r\n g\\";
    List<String> flags = new ArrayList<>(JvmFlags.COMMON);
    flags.addAll(List.of("-Dodd=" + value, "-cp", System.getProperty("java.class.path")));
    Path file = Files.writeString(folder.resolve("arguments"), JvmFlags.asArgumentFile(flags));

    Process java =
        new ProcessBuilder(command().java().toString(), "@" + file, Printer.class.getName(), "odd")
            .start();

    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).isEqualTo(value);
    assertThat(java.waitFor()).isZero();
  }
}
