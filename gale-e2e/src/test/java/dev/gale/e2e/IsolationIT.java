package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
          .containsPattern("Config from .*/gale-platform/")
          .contains("FileUtils is out of sight", "StringUtils is out of sight")
          .doesNotContain("Exception");
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Reads /proc")
  void writesOnlyUnderGaleDirAndListensOnlyOnLoopback() throws Exception {
    try (Gale gale = Gale.start(dir, "local", FIXTURES, "com.acme.Numbers")) {
      gale.awaitConsole("numbers: all acked");
      Path proc = Path.of("/proc/" + gale.pid());
      assertThat(filesOpenForWriting(proc))
          .isNotEmpty()
          .allMatch(file -> file.startsWith(gale.galeDir()) || file.endsWith("console"));
      assertThat(listeningAddresses(proc))
          .allMatch(address -> address.matches("(0{16}FFFF0000)?0100007F:.*|0{24}01000000:.*"));

      gale.stopWith("TERM");
      assertThat(gale.workingDirectory()).isEmptyDirectory();
      assertThat(gale.galeDir().resolve("run")).isEmptyDirectory();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(gale.galeDir())))
          .isEqualTo("rwx------");
    }
  }

  private static List<Path> filesOpenForWriting(Path proc) throws IOException {
    return descriptors(proc, "l.w.*").stream()
        .filter(target -> target.startsWith("/") && !target.startsWith("/dev/"))
        .map(Path::of)
        .toList();
  }

  private static List<String> listeningAddresses(Path proc) throws IOException {
    List<String> open = descriptors(proc, "l.*");
    List<String> addresses = new ArrayList<>();
    for (String table : List.of("net/tcp", "net/tcp6")) {
      Path file = proc.resolve(table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] columns = line.strip().split(" +", -1);
        if (columns[3].equals("0A") && open.contains("socket:[" + columns[9] + "]")) {
          addresses.add(columns[1]);
        }
      }
    }
    return addresses;
  }

  /** What the descriptors with this mode point to. Unlike Files, ls bears one closing meanwhile. */
  private static List<String> descriptors(Path proc, String mode) throws IOException {
    Process ls = new ProcessBuilder("ls", "-l", proc + "/fd/").start();
    return ls.inputReader()
        .lines()
        .filter(line -> line.matches(mode + " -> .*"))
        .map(line -> line.split(" -> ", 2)[1])
        .toList();
  }
}
