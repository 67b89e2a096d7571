package dev.gale.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive as someone would who did not install it, on a machine without Maven. */
class ArchiveIT {
  private static final String COUNTS = " words   the ";
  private static final String NOBODY = "65534";
  private static final boolean IS_ROOT = new UnixSystem().getUid() == 0;

  /** Name another with -Darchive.jdk=FOLDER. */
  private static final String JDK =
      System.getProperty("archive.jdk", System.getProperty("java.home"));

  @TempDir static Path dir;
  private static Path installation;
  private static Path home;

  @BeforeAll
  static void install() throws Exception {
    installation = Files.createDirectory(dir.resolve("opt gale"));
    home = Files.createDirectory(dir.resolve("home"));
    String archive = System.getProperty("archive");
    succeed("tar", "-xzf", archive, "--strip-components=1", "-C", installation.toString());
    Files.createSymbolicLink(dir.resolve("gale"), installation.resolve("bin/gale"));
    Path failingMaven = Files.writeString(dir.resolve("mvn"), "#!/bin/sh\nexit 1\n");
    succeed("chmod", "755", failingMaven.toString(), dir.toString());
    if (IS_ROOT) {
      succeed("chown", NOBODY, home.toString());
    }
  }

  private static Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeAll(List.of("STORM_CONF_DIR", "GALE_DIR"));
    environment.put("HOME", home.toString());
    environment.put("JAVA_HOME", JDK);
    environment.put("PATH", dir + ":" + environment.get("PATH"));
    return builder.start();
  }

  private static String outputOf(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private static void succeed(String... command) throws IOException {
    Process process = start(List.of(command));
    String output = outputOf(process);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }

  private static Process gale(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of("timeout", "120"));
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.add(dir.resolve("gale").toString());
    command.addAll(List.of(args));
    return start(command);
  }

  @Test
  void runsTheReadmesExampleThroughALinkFromAnotherFolder() throws IOException {
    String examples = "examples/gale-examples.jar";
    String main = "dev.gale.examples.WordCount";
    assertThat(installation.resolve("README.md"))
        .content()
        .contains("bin/gale local " + examples + " " + main);
    Process gale = gale("local", installation.resolve(examples).toString(), main);
    StringBuilder console = new StringBuilder();
    try (BufferedReader lines = gale.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        console.append(line).append('\n');
        if (line.contains(COUNTS)) {
          gale.toHandle().destroy();
        }
      }
    }

    assertThat(console).contains(COUNTS).doesNotContain("Building", "WARNING");
    assertThat(home.resolve(".gale/logs")).isNotEmptyDirectory();
  }

  @Test
  void readsTheSettingsInConfAndLoadsWhatTheyNeed() throws IOException {
    Path settings = installation.resolve("conf/storm.yaml");
    String asShipped = Files.readString(settings);
    Files.writeString(settings, asShipped.replace("# gale.target:", "gale.target:"));
    try {
      assertThat(outputOf(gale("list"))).contains("HADOOP_CONF_DIR").doesNotContain("Building");
    } finally {
      Files.writeString(settings, asShipped);
    }
  }

  @Test
  void holdsTheAlertRulesAndTheGrafanaDashboard() {
    for (String file :
        List.of("systemd/gale.service", "monitoring/alerts.yml", "monitoring/grafana.json")) {
      assertThat(installation.resolve(file)).hasSameTextualContentAs(Path.of("src/main", file));
    }
  }

  @Test
  void holdsWhatKubernetesNeeds() {
    assertThat(List.of("Dockerfile", "manifests/rbac.yaml", "manifests/network-policy.yaml"))
        .map(installation.resolve("kubernetes")::resolve)
        .allMatch(Files::isRegularFile);
  }

  @Test
  void namesTheLicenceOfWhatItHolds() {
    assertThat(installation.resolve("LICENSE")).isNotEmptyFile();
    assertThat(installation.resolve("licenses/THIRD-PARTY.txt"))
        .content()
        .contains("org.apache.storm:storm-client", "org.apache.flink:flink-runtime")
        .doesNotContain("Unknown license");
  }
}
