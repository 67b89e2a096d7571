package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mains that were built against storm-server's LocalCluster and LocalDRPC. */
class LocalModeIT {
  private static final String MAIN = "com.acme.Exclaim";
  private static final Path STORM_SERVER =
      Path.of("target/bundled/storm-server.jar").toAbsolutePath();

  @TempDir Path dir;

  @Test
  void localClustersAndStormSubmitterEachHaveTheirOwnDespiteABundledStormServer() throws Exception {
    Shell.Result run =
        new Shell(dir)
            .run("local", FIXTURES, MAIN, "everything", "--jars", STORM_SERVER, "--local-ttl", 0);
    assertThat(run.out().lines()).as(run.err()).containsExactly("local!", "submitted!", "local!");
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("Topology 'exclaim' has stopped.");
  }

  @Test
  void localClusterIgnoresTheTargetAndLastsUntilCtrlC() throws Exception {
    String away = "127.0.0.1:" + Shell.freePort();
    try (Gale gale = Gale.start(dir, "jar", "-m", away, FIXTURES, MAIN, "linger")) {
      gale.awaitConsole("not on the target", "local!", "numbers: all acked");
      assertThat(new Exposure(gale.pid()).loopbackPorts()).isNotEmpty();
      assertThat(gale.stopWith("INT")).isEqualTo(130);
      assertThat(gale.console()).containsSubsequence("numbers: deactivated", "numbers: closed");
      assertThat(gale.galeDir().resolve("run")).isEmptyDirectory();
    }
  }

  @Test
  void methodForStormsDaemonsIsExplained() throws Exception {
    String away = "127.0.0.1:" + Shell.freePort();
    assertThat(new Shell(dir).fails(1, "jar", "-m", away, FIXTURES, MAIN, "supervise"))
        .contains("LocalCluster.addSupervisor", "Storm's daemons");
  }
}
