package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LoadIT {
  @TempDir Path dir;

  /** The large values alone would take more than the heap, if they were all queued. */
  @Test
  void stalledSinksLargeValuesAMillionRootsAndAThousandTasksFitASmallHeap() throws Exception {
    Map<String, String> smallHeap =
        Map.of("GALE_JAVA_OPTS", "-Xmx512m -XX:+ExitOnOutOfMemoryError");
    try (Gale gale = new Gale(dir, smallHeap, "local", Gale.FIXTURES, "com.acme.Loads", 100)) {
      gale.awaitConsole("stalled sink: 5000000 acked");
      gale.awaitConsole("8 MB objects: 200 acked");
      gale.awaitConsole("8 MB across workers: 100 acked");
      gale.awaitConsole("pending roots: 1000000 acked");
      gale.awaitConsole("tasks: 200000 acked");
      assertThat(gale.exitStatus()).isZero();
      assertThat(gale.console()).doesNotContain("restart");
    }
  }
}
