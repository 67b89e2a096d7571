package dev.gale.conformance.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class CycleTest extends ConformanceTest {

  /** Sends a tuple round with one less, and out on the stream {@code done} at zero. */
  private static ScriptedBolt countingDown() {
    return new ScriptedBolt(
            (task, input) -> {
              int left = input.getInteger(0);
              task.out().emit(left == 0 ? "done" : "default", input, new Values(left - 1));
              task.out().ack(input);
            })
        .stream("done", "n");
  }

  @Test
  void treeThatLoopsThroughOneBoltCompletesOnlyAfterItsLastRound() throws Exception {
    Probe<String> outcomes = new Probe<>();
    Probe<Call> calls = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(10).outcomesTo(outcomes));
    builder
        .setBolt("loop", countingDown().callsTo(calls), 3)
        .shuffleGrouping("spout")
        .fieldsGrouping("loop", new Fields("n"));
    submit();

    assertThat(outcomes.await(10)).containsExactlyInAnyOrderElementsOf(Spouts.acks(10));
    assertThat(Call.methods(calls)).filteredOn("execute"::equals).hasSize(55);
  }

  @Test
  void failAfterALoopThroughTwoBoltsReachesTheSpout() throws Exception {
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(3).outcomesTo(outcomes));
    builder.setBolt("ping", countingDown(), 2).shuffleGrouping("spout").noneGrouping("pong");
    builder.setBolt("pong", Bolts.relaying(), 2).noneGrouping("ping");
    builder.setBolt("sink", Bolts.failing()).shuffleGrouping("ping", "done");
    submit();

    assertThat(outcomes.await(3)).containsExactlyInAnyOrder("fail 0", "fail 1", "fail 2");
  }

  @Test
  void nestedLoopsUnderHeavyLoadCompleteEveryTree() throws Exception {
    Probe<String> summary = new Probe<>();
    // Without a limit Storm itself deadlocks once the loop's queues are full.
    conf.setMaxSpoutPending(5000);
    builder.setSpout("spout", Spouts.summarizing(20_000, summary));
    builder
        .setBolt(
            "entry",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().emit(input, new Values(4));
                  task.out().ack(input);
                }))
        .shuffleGrouping("spout");
    builder.setBolt("ping", countingDown(), 2).noneGrouping("entry").noneGrouping("pong");
    builder
        .setBolt(
            "pong",
            new ScriptedBolt(
                    (task, input) -> {
                      boolean firstVisit = input.getSourceComponent().equals("ping");
                      task.out().emit(firstVisit ? "again" : "default", input, input.getValues());
                      task.out().ack(input);
                    })
                .stream("again", "n"),
            2)
        .noneGrouping("ping")
        .noneGrouping("pong", "again");
    submit();

    assertThat(summary.awaitFirst()).isEqualTo("20000 acked");
  }
}
