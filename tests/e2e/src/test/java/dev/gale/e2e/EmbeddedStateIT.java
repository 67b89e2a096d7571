package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.cluster.SavedStates;
import dev.gale.flink.state.CheckpointRoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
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
    assertDamageIsRefused(checkpoint);
  }

  private void assertDamageIsRefused(String checkpoint) throws Exception {
    Map<Path, byte[]> tables = new HashMap<>();
    try (Stream<Path> files =
        Files.list(Path.of(checkpoint.replaceFirst("^file:", "")).resolveSibling("shared"))) {
      for (Path file : files.toList()) {
        tables.put(file, Files.readAllBytes(file));
        Files.delete(file);
      }
    }
    SavedStates states = CheckpointRoot.of(Map.of(), null);
    assertThatThrownBy(() -> states.layoutOf(checkpoint)).hasMessageContaining("is missing");
    for (var table : tables.entrySet()) {
      Files.write(table.getKey(), Arrays.copyOf(table.getValue(), 10));
    }
    assertThatThrownBy(() -> states.layoutOf(checkpoint)).hasMessageContaining("has 10 bytes");
    for (var table : tables.entrySet()) {
      table.getValue()[table.getValue().length / 4] ^= 1;
      Files.write(table.getKey(), table.getValue());
    }
    try (Gale gale = run(0, "--from-savepoint", checkpoint)) {
      assertThat(gale.exitStatus()).isEqualTo(1);
      assertThat(gale.console()).contains("saved state is damaged").doesNotContain("Restored");
    }
  }

  @Test
  void damagedSavepointIsRefusedBeforeAnythingStarts() throws Exception {
    Path savepoint = Files.createDirectory(dir.resolve("savepoint"));
    byte[] whole =
        Files.readAllBytes(
            Gale.CHECKOUT.resolve(
                "tests/formats/src/test/fixtures/format-1/small-savepoint/_metadata"));
    Files.write(savepoint.resolve("_metadata"), Arrays.copyOf(whole, whole.length / 2));

    try (Gale gale = run(0, "--from-savepoint", "../savepoint")) {
      assertThat(gale.exitStatus()).isEqualTo(1);
      assertThat(gale.console())
          .contains("Cannot start from", "cut short")
          .doesNotContain("Restored", "\tat ");
    }
  }
}
