package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a run starts and ends, and what the user sees meanwhile. */
class LifecycleIT {
  @TempDir Path dir;

  @Test
  void versionNamesGaleStormAndFlink() throws Exception {
    try (Gale gale = Gale.start(dir, "version")) {
      assertThat(gale.exitStatus()).isZero();
      assertThat(gale.console()).matches("Storm 2.*\nGale \\d.*\nFlink 2.*\n");
    }
  }

  @Test
  void exampleShowsLiveCountsAndLittleElse() throws Exception {
    Path jar = Gale.CHECKOUT.resolve("examples/word-count/target/gale-examples.jar");
    try (Gale gale = Gale.start(dir, "local", jar, "dev.gale.examples.WordCount")) {
      gale.awaitConsole(" words   the ");
      assertThat(gale.stopWith("TERM")).isEqualTo(143);
      assertThat(gale.console().lines().filter(line -> !line.contains(" words   ")))
          .hasSizeLessThan(5)
          .allMatch(line -> line.startsWith("gale: "));
    }
  }

  @Test
  void ctrlCStopsGracefullyAfterMainHasExitedWithZero() throws Exception {
    try (Gale gale = Gale.start(dir, "jar", FIXTURES, "com.acme.Numbers", "exit0")) {
      gale.awaitConsole("numbers: all acked");
      assertThat(gale.stopWith("INT")).isEqualTo(130);
      assertThat(gale.console())
          .containsSubsequence("numbers: deactivated", "numbers: closed")
          .contains("sink: cleaned up", "the sink's own log line")
          .doesNotContain("library chatter");
      assertThat(gale.log())
          .contains("library chatter")
          .doesNotContain("hunter2", "secret payload");
    }
  }

  @Test
  void ttlEndsTheProcessDespiteAThreadThatNeverEnds() throws Exception {
    try (Gale gale =
        Gale.start(dir, "local", FIXTURES, "com.acme.Numbers", "linger", "--local-ttl", 1)) {
      assertThat(gale.exitStatus()).isZero();
      assertThat(gale.console()).contains("Topology 'numbers' has stopped.");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "misspelt | 0 | Did you mean topology.max.spout.pending?",
        "nothing | 0 | com.acme.Numbers submitted no topology.",
        "halt3 | 3 | com.acme.Numbers exited with status 3.",
        "throw | 1 | com.acme.Numbers failed: java.lang.IllegalStateException: main"
      })
  void endsWhenMainFailsOrNoTopologyIsLeft(String then, int status, String message)
      throws Exception {
    try (Gale gale = Gale.start(dir, "local", FIXTURES, "com.acme.Numbers", then)) {
      assertThat(gale.exitStatus()).as(gale.console()).isEqualTo(status);
      assertThat(gale.console()).contains(message);
      assertThat(gale.galeDir().resolve("run")).isEmptyDirectory();
    }
  }
}
