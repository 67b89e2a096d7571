package dev.gale.conformance.beyondstorm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@link ClusterSettings} holds the operator's override. */
@Tag(Engine.NOT_ON_STORM)
class OverrideTest extends ConformanceTest {

  @Test
  void operatorsOverrideBeatsTheTopologyAndItsComponents() throws Exception {
    Probe<Object> seen = new Probe<>();
    conf.put("layer.override", "submitted");
    builder
        .setSpout(
            "spout", Spouts.idle().onOpen(task -> seen.add(task.conf().get("layer.override"))))
        .addConfiguration("layer.override", "component");
    submit();

    assertThat(seen.awaitFirst()).isEqualTo("override");
  }
}
