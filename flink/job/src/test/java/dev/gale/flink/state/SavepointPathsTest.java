package dev.gale.flink.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavepointPathsTest {
  @ParameterizedTest
  @CsvSource({
    "true,  file:/gale/checkpoints/counts/savepoints/savepoint-1",
    "true,  file:///saved",
    "true,  /saved/savepoint-1",
    "false, file:///saved-too/savepoint-1",
    "false, file:///saved/../etc",
    "false, file:///gale/blobs/key",
    "false, s3://bucket/saved/savepoint-1"
  })
  void onlyTheTwoFoldersAreTheClustersOwn(boolean isOwn, String path) {
    CheckpointRoot root =
        CheckpointRoot.of(
            Map.of("execution.checkpointing.savepoint-dir", "/saved"), "file:///gale");

    assertThat(root.holds(path)).isEqualTo(isOwn);
  }
}
