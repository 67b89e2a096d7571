package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a topology cannot do to Gale, and what Gale does not do to the topology or the machine. */
class IsolationIT {
  private static final Path BUNDLED = Path.of("target/bundled").toAbsolutePath();

  @TempDir Path dir;

  @Test
  void exitInABoltRestartsItAndLosesNothing() throws Exception {
    try (Gale gale = Gale.start(dir, "local", FIXTURES, "com.acme.ExitingBolts")) {
      gale.awaitConsole("calm: all acked", "unruly: all acked", "status 11", "status 12");
      assertThat(gale.console()).doesNotContain("calm: closed", "\tat ");
      assertThat(gale.log()).contains("ExitingSink.execute");
    }
  }

  @Test
  void staticInitializerThatFailedRunsAgain() throws Exception {
    try (Gale gale = Gale.start(dir, "local", FIXTURES, "com.acme.Mishaps", "driver")) {
      gale.awaitConsole("database is not up yet", "driver: all acked");
    }
  }

  @Test
  void heapThatStaysFullEndsTheProcess() throws Exception {
    Map<String, String> smallHeap = Map.of("GALE_JAVA_OPTS", "-Xmx200m");
    try (Gale gale = new Gale(dir, smallHeap, "local", FIXTURES, "com.acme.Mishaps", "leak")) {
      assertThat(gale.exitStatus()).isNotZero();
      assertThat(gale.console()).containsPattern("Out of memory|OutOfMemoryError");
    }
  }

  @Test
  void ownLibrariesWinButABundledStormDoesNot() throws Exception {
    String jars = "%1$s/kryo.jar,%1$s/jackson-core.jar,%1$s/storm-client.jar".formatted(BUNDLED);
    try (Gale gale =
        Gale.start(
            dir,
            "local",
            FIXTURES,
            "com.acme.OwnLibraries",
            "--jars",
            jars,
            "com.esotericsoftware.kryo.Kryo",
            "com.fasterxml.jackson.core.JsonFactory",
            "org.apache.hadoop.acme.HadoopNamed",
            "org.apache.storm.Config",
            "org.apache.flink.util.FileUtils",
            "org.apache.commons.lang3.StringUtils")) {
      gale.awaitConsole("numbers: all acked");
      assertThat(gale.console())
          .containsPattern("Kryo from .*/bundled/kryo.jar")
          .containsPattern("JsonFactory from .*/bundled/jackson-core.jar")
          .containsPattern("HadoopNamed from .*/fixtures.jar")
          .containsPattern("Config from .*/cli/platform/")
          .contains("FileUtils is out of sight", "StringUtils is out of sight")
          .doesNotContain("Exception");
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Reads /proc")
  void writesOnlyUnderGaleDirAndListensOnlyOnLoopback() throws Exception {
    try (Gale gale = Gale.start(dir, "local", FIXTURES, "com.acme.Numbers")) {
      gale.awaitConsole("numbers: all acked");
      Exposure exposure = new Exposure(gale.pid());
      assertThat(exposure.filesOpenForWriting())
          .isNotEmpty()
          .allMatch(file -> file.startsWith(gale.galeDir()) || file.endsWith("console"));
      Matcher flink =
          Pattern.compile("Rest endpoint listening at 127.0.0.1:(\\d+)").matcher(gale.log());
      assertThat(flink.find()).isTrue();
      int restPort = Integer.parseInt(flink.group(1));
      assertThat(exposure.loopbackPorts()).contains(restPort);
      assertThat(Exposure.postFromAnotherSite(restPort, new byte[0])).contains(" 403 ");

      gale.stopWith("TERM");
      assertThat(gale.workingDirectory()).isEmptyDirectory();
      assertThat(gale.galeDir().resolve("run")).isEmptyDirectory();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(gale.galeDir())))
          .isEqualTo("rwx------");
    }
  }
}
