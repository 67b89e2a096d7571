package dev.gale.conformance.beyondstorm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.Config;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Loops whose queues are always full, on which Storm deadlocks. */
@Tag(Engine.NOT_ON_STORM)
class SaturatedLoopTest extends ConformanceTest {
  private final Probe<String> summary = new Probe<>();

  @BeforeEach
  void tinyQueues() {
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 16);
  }

  /** Gives each tuple from a spout so many rounds, and makes so many copies in each round. */
  private static ScriptedBolt looping(int rounds, int copies) {
    return new ScriptedBolt(
        (task, input) -> {
          int left = input.getSourceComponent().endsWith("spout") ? rounds : input.getInteger(0);
          for (int copy = 0; left > 0 && copy < copies; copy++) {
            task.out().emit(input, new Values(left - 1));
          }
          task.out().ack(input);
        });
  }

  @Test
  void selfLoopBehindAnUnlimitedSpoutFinishes() throws Exception {
    builder.setSpout("spout", Spouts.summarizing(3000, summary));
    builder.setBolt("loop", looping(5, 1), 3).noneGrouping("spout").noneGrouping("loop");
    submit();

    assertThat(summary.awaitFirst()).isEqualTo("3000 acked");
  }

  @Test
  void loopThatAmplifiesForAFewRoundsFinishes() throws Exception {
    builder.setSpout("spout", Spouts.summarizing(100, summary));
    builder.setBolt("ping", looping(5, 3), 2).noneGrouping("spout").noneGrouping("pong");
    builder.setBolt("pong", Bolts.relaying(), 2).noneGrouping("ping");
    submit();

    assertThat(summary.awaitFirst()).isEqualTo("100 acked");
  }

  @Test
  void loopThatASecondSpoutEntersMidwayFinishes() throws Exception {
    builder.setSpout("first-spout", Spouts.summarizing(1000, summary));
    builder.setSpout("second-spout", Spouts.summarizing(1000, summary));
    builder.setBolt("a", looping(5, 2), 2).noneGrouping("first-spout").noneGrouping("c");
    builder.setBolt("b", looping(5, 1), 2).noneGrouping("second-spout").noneGrouping("a");
    builder.setBolt("c", Bolts.relaying(), 2).noneGrouping("b");
    submit();

    assertThat(summary.await(2)).containsExactly("1000 acked", "1000 acked");
  }

  @Test
  void loopThatAmplifiesWithoutEndIsReported() throws Exception {
    expectErrors();
    builder.setSpout("spout", Spouts.untracked(1));
    builder
        .setBolt("amplifier", looping(Integer.MAX_VALUE, 10))
        .globalGrouping("spout")
        .globalGrouping("amplifier");

    submit().awaitError("amplifier", "loop", "amplifier");
  }
}
