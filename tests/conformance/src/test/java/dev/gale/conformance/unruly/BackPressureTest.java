package dev.gale.conformance.unruly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class BackPressureTest extends ConformanceTest {
  private final Probe<String> verdict = new Probe<>();

  @Test
  void stalledBoltAbsorbsABacklogThenStopsTheSpoutThenAllResumes() throws Exception {
    Gate release = new Gate();
    Probe<Integer> emitted = new Probe<>();
    builder.setSpout("spout", Spouts.flooding(300_000, emitted));
    builder.setBolt("relay", Bolts.relaying()).globalGrouping("spout");
    builder
        .setBolt(
            "stalled",
            Bolts.expectingSequence(
                300_000,
                verdict,
                (task, n) -> {
                  if (n == 0) {
                    release.pass();
                  }
                }))
        .globalGrouping("relay");
    submit();

    // Each of the two bolts takes in 32,768 tuples.
    emitted.awaitValue(64_000);
    assertThat(emitted.awaitStandstill()).isLessThan(150_000);
    release.open();
    assertThat(verdict.awaitFirst()).isEqualTo("all in order");
  }

  @Test
  void oneExecuteMayEmitAMillionTuples() throws Exception {
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "fountain",
            new ScriptedBolt(
                (task, input) -> {
                  for (int n = 0; n < 1_000_000; n++) {
                    task.out().emit(n % 100 == 99 ? List.of(input) : List.of(), new Values(n));
                  }
                  task.out().ack(input);
                }))
        .globalGrouping("spout");
    builder.setBolt("sink", Bolts.expectingSequence(1_000_000, verdict)).globalGrouping("fountain");
    submit();

    assertThat(outcomes.await(1)).containsExactly("ack 0");
    assertThat(verdict.values()).containsExactly("all in order");
  }
}
