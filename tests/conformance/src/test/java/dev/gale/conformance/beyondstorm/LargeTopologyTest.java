package dev.gale.conformance.beyondstorm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.Config;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Its components are no vertices in Flink, so its tuples, acks and credits share one channel. */
@Tag(Engine.NOT_ON_STORM)
class LargeTopologyTest extends ConformanceTest {
  private static final int TUPLES = 500;
  private static final int BOLTS = 60;

  @Test
  void tuplesKeepTheirOrderAcrossWorkersUnderBackPressure() throws Exception {
    Probe<Integer> arrived = new Probe<>();
    Probe<Integer> acked = new Probe<>();
    conf.setNumWorkers(2);
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 16);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    builder.setSpout("0", Spouts.replaying(TUPLES).onAck((task, id) -> acked.add((Integer) id)));
    for (int i = 1; i <= BOLTS; i++) {
      builder.setBolt("" + i, Bolts.relaying()).shuffleGrouping("" + (i - 1));
    }
    builder
        .setBolt(
            "sink",
            new ScriptedBolt(
                (task, input) -> {
                  arrived.add(input.getInteger(0));
                  task.out().ack(input);
                }))
        .shuffleGrouping("" + BOLTS);
    submit();

    assertThat(acked.await(TUPLES)).containsExactlyInAnyOrderElementsOf(Spouts.numbers(TUPLES));
    assertThat(arrived.await(TUPLES)).containsExactlyElementsOf(Spouts.numbers(TUPLES));
  }
}
