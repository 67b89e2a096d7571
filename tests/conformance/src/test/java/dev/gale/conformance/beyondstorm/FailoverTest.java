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

/** Flink restarts every task of a job, but only the worker at fault starts anew, as on Storm. */
@Tag(Engine.NOT_ON_STORM)
class FailoverTest extends ConformanceTest {
  private static final int TUPLES = 600;

  @Test
  void otherWorkersKeepTheirSpoutsAndBoltsEachTimeOneIsReplaced() throws Exception {
    expectErrors();
    Probe<Integer> spoutPorts = new Probe<>();
    Probe<Integer> boltPorts = new Probe<>();
    Probe<Integer> acked = new Probe<>();
    Probe<Integer> crashedAt = new Probe<>();
    conf.setNumWorkers(2);
    conf.setMaxSpoutPending(50);
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 16);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    builder.setSpout(
        "spout",
        Spouts.replaying(TUPLES)
            .onOpen(task -> spoutPorts.add(task.context().getThisWorkerPort()))
            .onAck((task, id) -> acked.add((Integer) id)));
    builder.setBolt("relay", Bolts.relaying(), 2).allGrouping("spout");
    builder
        .setBolt(
            "sink",
            new ScriptedBolt(
                    (task, input) -> {
                      int n = input.getInteger(0);
                      if (n % 200 == 199
                          && task.context().getThisWorkerPort()
                              != spoutPorts.awaitFirst().intValue()
                          && !crashedAt.values().contains(n)) {
                        crashedAt.add(n);
                        throw new OutOfMemoryError("planted");
                      }
                      task.out().ack(input);
                    })
                .onPrepare(task -> boltPorts.add(task.context().getThisWorkerPort())),
            2)
        .allGrouping("relay");
    submit();

    assertThat(acked.await(TUPLES)).containsExactlyInAnyOrderElementsOf(Spouts.numbers(TUPLES));
    assertThat(crashedAt.values()).containsExactlyInAnyOrder(199, 399, 599);
    assertThat(spoutPorts.values()).hasSize(1);
    assertThat(boltPorts.values()).hasSize(5).containsOnlyOnce(spoutPorts.awaitFirst());
  }
}
