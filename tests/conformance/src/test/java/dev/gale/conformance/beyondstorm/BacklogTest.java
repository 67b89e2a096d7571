package dev.gale.conformance.beyondstorm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Engine.NOT_ON_STORM)
class BacklogTest extends ConformanceTest {

  @Test
  void ticksOvertakeADeepBacklog() throws Exception {
    Gate backlogBuilt = new Gate();
    Probe<Integer> executedAtTick = new Probe<>();
    AtomicInteger executed = new AtomicInteger();
    builder.setSpout("spout", Spouts.untracked(30_000).once(task -> backlogBuilt.open()));
    builder
        .setBolt(
            "slow",
            new ScriptedBolt(
                    (task, input) -> {
                      if (TupleUtils.isTick(input)) {
                        if (executed.get() > 0) {
                          executedAtTick.add(executed.get());
                        }
                      } else {
                        backlogBuilt.pass();
                        executed.incrementAndGet();
                        Thread.sleep(20);
                      }
                    })
                .setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1))
        .globalGrouping("spout");
    submit();

    // At most 50 tuples fit in a period, and a busy machine only makes them fewer.
    assertThat(executedAtTick.await(3).get(2)).isLessThan(500);
  }

  @Test
  void executeThatEmitsMillionsWaitsForASlowBolt() throws Exception {
    Gate release = new Gate();
    Probe<Integer> emitted = new Probe<>();
    Probe<String> verdict = new Probe<>();
    builder.setSpout("spout", Spouts.untracked(1));
    builder
        .setBolt(
            "fountain",
            new ScriptedBolt(
                (task, input) -> {
                  for (int n = 0; n < 2_000_000; n++) {
                    task.out().emit(new Values(n));
                    if (n % 10_000 == 0) {
                      emitted.add(n);
                    }
                  }
                }))
        .globalGrouping("spout");
    builder
        .setBolt(
            "slow",
            Bolts.expectingSequence(
                2_000_000,
                verdict,
                (task, n) -> {
                  if (n == 500_000) {
                    release.pass();
                  }
                }))
        .globalGrouping("fountain");
    submit();

    emitted.awaitValue(500_000);
    assertThat(emitted.awaitStandstill() - 500_000).as("tuples in flight").isLessThan(100_000);
    release.open();
    assertThat(verdict.awaitFirst()).isEqualTo("all in order");
  }
}
