package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Spouts;
import dev.gale.flink.rest.RestApi;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Storm UI's REST API, as {@code gale cluster} serves it. */
@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
class RestApiTest extends ConformanceTest {
  @Test
  void showsTheTaskManagersAndTheCountsOfAllWorkers() throws Exception {
    builder.setSpout("spout", Spouts.tracked(100), 2);
    builder.setBolt("bolt", Bolts.acking(), 2).shuffleGrouping("spout");
    String id = submit().id();
    String ui = ((LocalClusterEngine) engine()).gale().status().path("ui").asText();
    RestApi api = new RestApi(ui + "/api/v1", new Configuration());

    eventually(
        () -> assertThat(api.get("/topology/" + id).at("/spouts/0/acked").asInt()).isEqualTo(200));
    var supervisors = api.get("/supervisor/summary");
    assertThat(supervisors.findValuesAsText("id")).contains("taskmanager-1", "taskmanager-2");
    assertThat(supervisors.findValuesAsText("host"))
        .allMatch(host -> host.matches("localhost|127.0.0.1"));
  }
}
