package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.FlinkEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.Set;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsProcesses
@Isolated("Other topologies' slots would sway the placement")
@Execution(ExecutionMode.SAME_THREAD)
class PlacementTest extends ConformanceTest {

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void eachWorkerIsOneJvm(int workers) throws Exception {
    eventually(
        () -> {
          var overview = ((FlinkEngine) engine()).rest().get("/overview");
          assertThat(overview.path("taskmanagers").asInt()).isEqualTo(2);
          assertThat(overview.path("slots-available").asInt())
              .isEqualTo(overview.path("slots-total").asInt());
        });
    Probe<Long> pids = new Probe<>();
    conf.setNumWorkers(workers);
    builder.setSpout(
        "spout", Spouts.idle().onOpen(task -> pids.add(ProcessHandle.current().pid())), 2);
    builder
        .setBolt(
            "bolt", Bolts.acking().onPrepare(task -> pids.add(ProcessHandle.current().pid())), 6)
        .shuffleGrouping("spout");
    submit();

    assertThat(Set.copyOf(pids.await(8)))
        .hasSize(workers)
        .doesNotContain(ProcessHandle.current().pid());
  }
}
