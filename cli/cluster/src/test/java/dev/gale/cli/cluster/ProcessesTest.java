package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
  @TempDir Path galeDir;

  /** Waits on its input, with {@code mark} on its command line. */
  private static Process startWith(String mark) throws IOException {
    return new ProcessBuilder("sh", "-c", "read line", mark).start();
  }

  @Test
  void endsItsOwnProcessButNotOneThatReusedAnId() throws IOException {
    List<ClusterPlan.Daemon> daemons = List.of(new ClusterPlan.Daemon("server", List.of()));
    Processes processes =
        new Processes(
            new ClusterDirectory(galeDir),
            new ClusterPlan(
                ClusterPlan.VERSION,
                "ours",
                new ClusterPlan.Ports(1, 2, 3, null),
                new StartOptions(),
                Map.of(),
                null,
                daemons,
                null,
                null));
    Process own = startWith(Processes.mark("ours", "server"));
    Process stranger = startWith(Processes.mark("another", Processes.SUPERVISOR));
    try {
      processes.record("server", own.pid());
      processes.record(Processes.SUPERVISOR, stranger.pid());
      assertThat(processes.anyRuns()).isTrue();

      processes.endAll();

      assertThat(own.onExit()).succeedsWithin(Duration.ofMinutes(1));
      assertThat(stranger.isAlive()).isTrue();
      assertThat(processes.anyRuns()).isFalse();
    } finally {
      own.destroyForcibly();
      stranger.destroyForcibly();
    }
  }

  @Test
  void planOfALaterReleaseIsNotGuessedAt() throws IOException {
    ClusterDirectory directory = new ClusterDirectory(galeDir);
    ClusterDirectory.replace(directory.plan(), "{\"version\": 2}");

    assertThatThrownBy(() -> ClusterPlan.read(directory)).hasMessageContaining("later release");
  }
}
