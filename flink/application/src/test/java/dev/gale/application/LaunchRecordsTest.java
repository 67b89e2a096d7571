package dev.gale.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchRecordsTest {
  private static final byte[] NONE = {};

  @Test
  void recordThatIsCutShortHidesOnlyItsOwnTopology(@TempDir Path root) throws Exception {
    var deployment =
        new Deployment(
            "id", "name", 1, List.of(), ClassPath.INHERITED, WorkerSetup.DEFAULT, NONE, NONE);
    Launch launch = Launch.of(deployment, Map.of(), null);
    LaunchRecords records = new LaunchRecords(FlinkStorage.local(root));
    records.write(launch);
    assertThat(records.read(launch.id())).map(Launch::id).contains(launch.id());

    Path file = root.resolve(launch.folder()).resolve("launch");
    byte[] whole = Files.readAllBytes(file);
    for (int length : List.of(0, 3, whole.length / 2, whole.length - 1)) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThat(records.read(launch.id())).isEmpty();
    }
  }
}
