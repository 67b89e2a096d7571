package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedStateIT {
  private static final long KEYS = 200_000;

  @TempDir Path dir;

  private Gale run(long keys, Object... flags) throws IOException {
    Stream<Object> command =
        Stream.of("local", Gale.FIXTURES, "com.acme.ManyKeys", keys, "-c", "gale.state.cache.mb=4");
    return Gale.start(dir, Stream.concat(command, Stream.of(flags)).toArray());
  }

  @Test
  void ackedStateLargerThanItsCacheOutlivesTheProcess() throws Exception {
    try (Gale first = run(KEYS)) {
      first.awaitConsole("All " + KEYS + " are acked.");
      assertThat(first.console()).doesNotContain("empty state", "Exception");
      first.stopWith("KILL");
    }

    String checkpoint;
    try (Gale fresh = run(0)) {
      fresh.awaitConsole("Restored 0 keys", "It started with empty state");
      checkpoint = fresh.console().replaceFirst("(?s).*--from-savepoint '([^']*)'.*", "$1");
    }

    try (Gale resumed = run(0, "--from-savepoint", checkpoint)) {
      resumed.awaitConsole(
          "Restored %d keys that add up to %d.".formatted(KEYS, KEYS * (KEYS + 1) / 2));
    }
  }

  @Test
  void damagedSavepointIsRefusedBeforeAnythingStarts() throws Exception {
    Path savepoint = Files.createDirectory(dir.resolve("savepoint"));
    byte[] whole =
        Files.readAllBytes(
            Gale.CHECKOUT.resolve("gale-conformance/src/test/savepoints/format-1/_metadata"));
    Files.write(savepoint.resolve("_metadata"), Arrays.copyOf(whole, whole.length / 2));

    try (Gale gale = run(0, "--from-savepoint", "../savepoint")) {
      assertThat(gale.exitStatus()).isEqualTo(1);
      assertThat(gale.console())
          .contains("Cannot start from", "cut short")
          .doesNotContain("Restored", "\tat ");
    }
  }
}
