package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.cli.launcher.GaleDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class StartOptionsTest {
  private static StartOptions parse(String... args) {
    return CommandLine.populateCommand(new StartOptions(), args);
  }

  @Test
  void storedChoicesHoldUnlessGivenAnew(@TempDir Path galeDir) throws IOException {
    StartOptions first =
        parse(
            "--taskmanagers=3",
            "--port=0",
            "--config=/a b.yaml",
            "--override=/o.yaml",
            "-Dx=1",
            "-Dy=1");
    ClusterDirectory directory = new ClusterDirectory(galeDir);
    new ClusterPlan(
            ClusterPlan.VERSION,
            "id",
            new ClusterPlan.Ports(1, 2, 3, null),
            first,
            Map.of(),
            null,
            List.of(),
            null,
            null)
        .write(directory);

    StartOptions both =
        parse("--taskmanagers=1", "-Dy=2")
            .over(ClusterPlan.read(directory).orElseThrow().optionsToResume());

    assertThat(both.taskManagerCount()).isOne();
    assertThat(both.serverPort).isZero();
    assertThat(both.stormYaml).hasToString("/a b.yaml");
    assertThat(both.override).hasToString("/o.yaml");
    assertThat(both.flinkOptions).isEqualTo(Map.of("x", "1", "y", "2"));
  }

  @Test
  void clusterThatTheFirstReleaseStartedByDefaultComesBackWithBothTaskManagers() {
    List<ClusterPlan.Daemon> daemons =
        Stream.of("zookeeper", "jobmanager", "taskmanager-1", "taskmanager-2", "server")
            .map(name -> new ClusterPlan.Daemon(name, List.of()))
            .toList();
    ClusterPlan.Ports ports = new ClusterPlan.Ports(1, 2, 3, null);
    ClusterPlan plan =
        new ClusterPlan(1, "id", ports, parse(), Map.of(), null, daemons, null, null);

    assertThat(parse().over(plan.optionsToResume()).taskManagerCount()).isEqualTo(2);
    assertThat(parse("--taskmanagers=1").over(plan.optionsToResume()).taskManagerCount()).isOne();
  }

  @Test
  void keyStoreIsFoundFromTheDaemonsOwnFolders(@TempDir Path galeDir) {
    StartOptions options =
        parse(
            "-Dsecurity.ssl.internal.keystore=keys.p12",
            "-Dsecurity.ssl.internal.keystore-password=x");

    options.anchorFiles(new GaleDirectory(galeDir, galeDir));

    assertThat(options.flinkOptions.values())
        .containsExactly(Path.of("keys.p12").toAbsolutePath().toString(), "x");
  }

  @Test
  void flagAndOptionForOneThingReplaceEachOther() {
    StartOptions flags = parse("--heap=1g", "--flink-port=0");
    StartOptions options = parse("-Dtaskmanager.memory.process.size=4g", "-Drest.port=9");
    assertThat(flags.over(options).flinkOptions).isEmpty();
    assertThat(options.over(flags).heap).isNull();
  }
}
