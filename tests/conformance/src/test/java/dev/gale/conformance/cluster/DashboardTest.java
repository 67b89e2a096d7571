package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.FlinkEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Spouts;
import org.junit.jupiter.api.Test;

/** Flink's own REST API, and so its dashboard, must speak of tuples rather than Gale's frames. */
@NeedsProcesses
class DashboardTest extends ConformanceTest {
  private static final int TUPLES = 200_000;

  /** As text: a method's signature must name only types that a worker can load. */
  private String vertexMetric(String job, String component, String metric) {
    FlinkEngine flink = (FlinkEngine) engine();
    for (var vertex : flink.rest().get(job).path("vertices")) {
      if (vertex.path("name").asText().equals(component)) {
        return metric.equals("backpressureLevel")
            ? flink
                .rest()
                .get(job + "/vertices/" + vertex.path("id").asText() + "/backpressure")
                .path(metric)
                .asText()
            : vertex.path("metrics").path(metric).asText();
      }
    }
    throw new AssertionError("No vertex is named " + component);
  }

  @Test
  void vertexShowsItsComponentsTuplesAndBackPressure() throws Exception {
    Gate release = new Gate();
    builder.setSpout("spout", Spouts.untracked(TUPLES));
    builder
        .setBolt("bolt", Bolts.dropping().onPrepare(task -> release.pass()))
        .shuffleGrouping("spout");
    String job = ((FlinkEngine) engine()).jobPath(submit().name());

    eventually(
        () -> assertThat(vertexMetric(job, "spout", "backpressureLevel")).isIn("low", "high"));
    assertThat(vertexMetric(job, "bolt", "backpressureLevel")).isEqualTo("ok");
    release.open();

    eventually(
        () -> {
          assertThat(vertexMetric(job, "spout", "write-records")).isEqualTo("" + TUPLES);
          assertThat(vertexMetric(job, "bolt", "read-records")).isEqualTo("" + TUPLES);
        });
  }
}
