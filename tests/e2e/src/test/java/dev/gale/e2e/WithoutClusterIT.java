package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What commands do before there is a cluster, or when it is away. */
class WithoutClusterIT {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | list | gale cluster start",
        "1 | blobstore --config none.yaml list | none.yaml does not exist",
        "1 | server | needs a Flink behind it",
        "1 | list -yqu etl | Add --target yarn",
        "1 | list -c gale.targte=yarn | Did you mean gale.target?",
        "1 | upload-credentials a -f none | Cannot read none: no such file",
        "1 | drpc-client f x | drpc.servers names no server",
        "2 | drpc-client f | -f",
        "2 | supervisor | TaskManagers",
        "2 | rebalanse | gale rebalance",
        "2 | list -t mesos | choose from embedded, cluster-direct",
        "2 | kill a -w -1 | -w must be 0 or more",
        "2 | rebalance a -t yarn | write --target",
        "2 | set_log_level a -l ROOT=LOUD | expected LOGGER=LEVEL"
      })
  void saysWhatToDoInstead(int status, String line, String advice) throws Exception {
    assertThat(new Shell(dir).fails(status, (Object[]) line.split(" ", -1))).contains(advice);
  }

  @Test
  void unreachableFlinkIsNamedWithTheCause() throws Exception {
    String address = "127.0.0.1:" + Shell.freePort();
    assertThat(new Shell(dir).fails(1, "jar", "-m", address, Gale.FIXTURES, "com.acme.Numbers"))
        .contains(address, "nothing listens there");
  }

  @Test
  void unreachableServerNamesTheFileThatLeadsToIt() throws Exception {
    String settings = "nimbus.seeds: [127.0.0.1]\nnimbus.thrift.port: " + Shell.freePort();
    Path file = Files.writeString(dir.resolve("s.yaml"), settings);

    assertThat(new Shell(dir).fails(1, "list", "--config", file))
        .contains("nimbus.seeds is set in " + file + ", line 1.");
  }

  @Test
  void drpcServesOnItsOwnAndTheClientSaysWhatWentWrong() throws Exception {
    Path config =
        Files.writeString(
            dir.resolve("drpc.yaml"),
            """
            drpc.servers: [127.0.0.1]
            drpc.port: %d
            drpc.invocations.port: %d
            drpc.http.port: 0
            drpc.request.timeout.secs: 1
            """
                .formatted(Shell.freePort(), Shell.freePort()));
    Shell gale = new Shell(dir);
    try (Gale server = Gale.start(dir, "drpc", "--config", config)) {
      server.awaitConsole("is taking DRPC calls on 127.0.0.1:");
      assertThat(new Exposure(server.pid()).loopbackPorts()).hasSize(3);
      assertThat(gale.fails(1, "drpc-client", "--config", config, "unserved", "x"))
          .contains("unserved failed: Timed Out");
      assertThat(server.stopWith("TERM")).isEqualTo(143);
    }
    assertThat(gale.fails(1, "drpc-client", "--config", config, "f", "x"))
        .contains("Cannot reach a DRPC server", "Connection refused");
  }

  @Test
  void topologiesGetTheParallelCollectorUnlessTheUserChoosesOne() throws Exception {
    String show = "-XX:+PrintCommandLineFlags";
    assertThat(new Shell(dir, Map.of("GALE_JAVA_OPTS", show)).ok("local", "--help"))
        .contains("+UseParallelGC");
    assertThat(
            new Shell(dir, Map.of("GALE_JAVA_OPTS", show, "JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"))
                .ok("local", "--help"))
        .contains("+UseG1GC")
        .doesNotContain("+UseParallelGC");
  }

  @Test
  void topologiesGetTheCompilerDirective() throws Exception {
    Shell gale = new Shell(dir, Map.of("GALE_JAVA_OPTS", "-XX:+PrintCommandLineFlags"));
    assertThat(gale.ok("local", "--help")).contains("dontinline,dev.gale.runtime.");
  }

  @Test
  void commandForAServerLoadsNoFlink() throws Exception {
    Path classes = dir.resolve("classes");
    Shell gale = new Shell(dir, Map.of("GALE_JAVA_OPTS", "-Xlog:class+load:file=" + classes));
    String port = "nimbus.thrift.port=" + Shell.freePort();
    assertThat(gale.fails(1, "list", "-c", "nimbus.seeds=[\"127.0.0.1\"]", "-c", port))
        .contains("Cannot reach a Gale server at 127.0.0.1:");
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("org.apache.storm."))
        .noneMatch(line -> line.contains("org.apache.flink."));
  }

  @Test
  void classpathHasStormAndNoFlink() throws Exception {
    assertThat(new Shell(dir).ok("classpath").strip().split(File.pathSeparator, -1))
        .allSatisfy(jar -> assertThat(Path.of(jar)).isRegularFile())
        .anyMatch(jar -> jar.contains("/storm-client-"))
        .anyMatch(jar -> jar.contains("/slf4j-api-"))
        .noneMatch(jar -> jar.contains("/flink-"));
  }

  @Test
  void bashCompletesCommandsAndTargets() throws Exception {
    Path script = Files.writeString(dir.resolve("completion"), new Shell(dir).ok("completion"));
    assertThat(complete(script, "reb")).isEqualTo("rebalance");
    assertThat(complete(script, "list --target ya")).isEqualTo("yarn");
  }

  private String complete(Path script, String typed) throws Exception {
    Path answer = dir.resolve("answer");
    String ask =
        """
        source "$0"; COMP_LINE="gale $1"; COMP_WORDS=($COMP_LINE)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_gale; echo "${COMPREPLY[@]}"
        """;
    new ProcessBuilder("bash", "-c", ask, script.toString(), typed)
        .redirectOutput(answer.toFile())
        .start()
        .waitFor();
    return Files.readString(answer).strip();
  }
}
