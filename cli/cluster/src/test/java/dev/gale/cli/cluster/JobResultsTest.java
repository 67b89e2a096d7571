package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobResultsTest {
  @Test
  void onlyThoseThatAreCutShortAreDeleted(@TempDir Path recovery) throws IOException {
    Path store = Files.createDirectories(recovery.resolve("job-result-store/cluster"));
    Files.writeString(store.resolve("whole_DIRTY.json"), "{\"result\":{}}");
    Files.writeString(store.resolve("empty_DIRTY.json"), "");
    Files.writeString(store.resolve("half_DIRTY.json"), "{\"result\":");
    Files.write(store.resolve("zeros_DIRTY.json"), new byte[20]);

    assertThat(JobResults.deleteDamaged(recovery)).hasSize(3);
    assertThat(store.toFile().list()).containsExactly("whole_DIRTY.json");
  }
}
