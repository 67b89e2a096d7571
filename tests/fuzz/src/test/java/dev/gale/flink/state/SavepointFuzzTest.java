package dev.gale.flink.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.Notes;
import dev.gale.fuzz.Fuzzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavepointFuzzTest {
  private final SavedStates states = CheckpointRoot.of(Map.of(), null);

  @TempDir Path savepoint;
  private Path metadata;
  private byte[] whole;

  @BeforeEach
  void copySavepoint() throws IOException {
    whole =
        Files.readAllBytes(
            Path.of("../formats/src/test/fixtures/format-1/small-savepoint/_metadata"));
    metadata = Files.write(savepoint.resolve("_metadata"), whole);
  }

  @Test
  void manifestIsReadAsItWasWrittenOrNotAtAll() {
    Manifest manifest =
        new Manifest(
            "launch", "{\"id\": 1}", new Notes(Map.of("spout", Map.of("topic-0", "1234"))));

    String closedEarly = new String(manifest.toBytes(), UTF_8).replace("}},", "}}},");
    assertThatThrownBy(() -> Manifest.fromBytes(closedEarly.getBytes(UTF_8)))
        .hasMessageContaining("is damaged");
    String unchecked = new String(manifest.toBytes(), UTF_8).replaceFirst(",\"checksum\":\\d+", "");
    assertThatThrownBy(() -> Manifest.fromBytes(unchecked.getBytes(UTF_8)))
        .hasMessageContaining("is damaged");
    Fuzzer.of(3000, manifest.toBytes())
        .refusingWith(IOException.class)
        .feed(bytes -> assertThat(Manifest.fromBytes(bytes)).isEqualTo(manifest));
  }

  @Test
  void metadataWithoutChecksums() {
    Fuzzer.of(200, whole).refusingWith(ClusterException.class).feed(bytes -> read(metadata, bytes));
  }

  @Test
  void noChangeGetsPastTheChecksums() throws IOException {
    Path state = Files.write(savepoint.resolve("state"), whole);
    new Checksums(savepoint.toString()).write();

    for (Path file : new Path[] {metadata, state}) {
      Fuzzer.of(100, whole)
          .refusingWith(ClusterException.class)
          .feed(
              bytes -> {
                read(file, bytes);
                assertThat(bytes).isEqualTo(whole);
              });
      Files.write(file, whole);
    }
    Files.delete(state);
    assertThatThrownBy(() -> read(metadata, whole)).hasMessageContaining("file state is missing");
  }

  @Test
  void checksums() throws IOException {
    new Checksums(savepoint.toString()).write();
    Path file = savepoint.resolve("SHA256SUMS");

    Fuzzer.of(100, Files.readAllBytes(file))
        .refusingWith(ClusterException.class)
        .feed(bytes -> read(file, bytes));
  }

  private void read(Path file, byte[] content) throws IOException {
    Files.write(file, content);
    states.layoutOf(savepoint.toString());
  }
}
