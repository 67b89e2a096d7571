package dev.gale.conformance.beyondstorm;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.ScriptedSpout;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Engine.NOT_ON_STORM)
class UnserializableValueTest extends ConformanceTest {
  private static final class Unregistered {}

  @Test
  void errorNamesTheClassTheComponentAndTheStream() throws Exception {
    expectErrors();
    conf.setNumWorkers(3);
    builder.setSpout(
        "careless-spout",
        new ScriptedSpout()
            .stream("odd-values", "value")
                .once(task -> task.out().emit("odd-values", new Values(new Unregistered()))));
    builder.setBolt("sink", Bolts.acking(), 3).allGrouping("careless-spout", "odd-values");

    submit()
        .awaitError("careless-spout", Unregistered.class.getName(), "careless-spout", "odd-values");
  }
}
