package dev.gale.flink.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.flink.control.Launch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CutCoordinatorTest {
  private Instant now = Instant.EPOCH;

  @Test
  void noBoltIsBlamedForTheTimeThatWorkersTookToStart() {
    byte[] none = new byte[0];
    Deployment deployment =
        new Deployment(
            "id", "name", 1, List.of(), ClassPath.INHERITED, WorkerSetup.DEFAULT, none, none);
    List<String> troubles = new ArrayList<>();
    CutCoordinator cuts =
        new CutCoordinator(
            Launch.of(deployment, Map.of(), null),
            new Checkpointing(Duration.ofSeconds(1), "name", true, "", null),
            event -> {},
            troubles::add,
            () -> now);
    cuts.request(1, new CompletableFuture<>());
    now = now.plusSeconds(100);
    cuts.run(() -> {});

    now = now.plusSeconds(60);
    cuts.reportIfStuck();
    assertThat(troubles).isEmpty();

    now = now.plusSeconds(1);
    cuts.reportIfStuck();
    assertThat(troubles).singleElement().asString().contains("Checkpoint 1 has waited over 60 s");
  }
}
