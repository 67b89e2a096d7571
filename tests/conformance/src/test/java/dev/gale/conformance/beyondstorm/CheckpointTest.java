package dev.gale.conformance.beyondstorm;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.FlinkEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Engine.NOT_ON_STORM)
@Tag(Engine.NOT_ON_GALE)
class CheckpointTest extends ConformanceTest {

  private int checkpoints(RunningTopology topology, String kind) {
    FlinkEngine flink = (FlinkEngine) engine();
    return flink
        .rest()
        .get(flink.jobPath(topology.name()) + "/checkpoints")
        .at("/counts/" + kind)
        .asInt();
  }

  @Test
  void checkpointsCompleteWhileAStalledBoltHoldsBackPressure() throws Exception {
    Gate release = new Gate();
    Probe<Integer> emitted = new Probe<>();
    Probe<String> verdicts = new Probe<>();
    builder.setSpout("spout", Spouts.flooding(150_000, emitted));
    builder.setBolt("relay", Bolts.relaying()).globalGrouping("spout");
    builder
        .setBolt(
            "stalled",
            Bolts.expectingSequence(
                150_000,
                verdicts,
                (task, n) -> {
                  if (n == 0) {
                    release.pass();
                  }
                }),
            3)
        .allGrouping("relay");
    RunningTopology topology = submit();
    emitted.awaitValue(64_000);
    assertThat(emitted.awaitStandstill()).isLessThan(150_000);

    int before = checkpoints(topology, "completed");
    eventually(
        () -> assertThat(checkpoints(topology, "completed")).isGreaterThanOrEqualTo(before + 5));
    release.open();

    assertThat(verdicts.await(3)).containsOnly("all in order");
    assertThat(emitted.values()).as("progress of a spout that never restarted").isSorted();
    assertThat(checkpoints(topology, "restored")).isZero();
  }
}
