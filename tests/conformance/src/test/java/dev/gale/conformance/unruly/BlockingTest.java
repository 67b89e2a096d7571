package dev.gale.conformance.unruly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class BlockingTest extends ConformanceTest {
  private final Probe<Delivery> deliveries = new Probe<>();
  private final Probe<String> outcomes = new Probe<>();

  @Test
  void tupleIsNotHeldByASpoutThatSleepsAfterEmittingIt() throws Exception {
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .once(
                task -> {
                  Spouts.numbers(3).forEach(n -> task.out().emit(new Values(n), n));
                  new Gate().pass();
                }));
    builder.setBolt("sink", Bolts.recording(deliveries), 3).allGrouping("spout");
    submit();

    assertThat(deliveries.await(9)).hasSize(9);
  }

  @Test
  void tupleAndAckAreNotHeldByABoltThatBlocksAfterSendingThem() throws Exception {
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "blocking",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().emit(input, input.getValues());
                  task.out().ack(input);
                  new Gate().pass();
                }),
            3)
        .allGrouping("spout");
    builder.setBolt("sink", Bolts.recording(deliveries)).shuffleGrouping("blocking");
    submit();

    assertThat(outcomes.await(1)).containsExactly("ack 0");
    assertThat(deliveries.values()).hasSize(3);
  }

  @Test
  void failIsNotHeldByABoltThatBlocksAfterSendingIt() throws Exception {
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "blocking",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().fail(input);
                  new Gate().pass();
                }))
        .shuffleGrouping("spout");
    submit();

    assertThat(outcomes.await(1)).containsExactly("fail 0");
  }

  @Test
  void blockedExecutorDoesNotHoldUpTheOthersOfItsComponent() throws Exception {
    Probe<String> verdicts = new Probe<>();
    builder.setSpout("spout", Spouts.untracked(1000));
    builder
        .setBolt(
            "sink",
            Bolts.expectingSequence(
                1000,
                verdicts,
                (task, n) -> {
                  if (task.index() == 0) {
                    new Gate().pass();
                  }
                }),
            6)
        .allGrouping("spout");
    submit();

    assertThat(verdicts.await(5)).hasSize(5).containsOnly("all in order");
  }

  @Test
  void tuplesWaitForABoltThatIsSlowToPrepare() throws Exception {
    Gate allEmitted = new Gate();
    builder.setSpout(
        "spout", Spouts.tracked(100).once(task -> allEmitted.open()).outcomesTo(outcomes));
    builder
        .setBolt("late", Bolts.acking().onPrepare(task -> allEmitted.pass()))
        .shuffleGrouping("spout");
    submit();

    assertThat(outcomes.await(100)).containsExactlyInAnyOrderElementsOf(Spouts.acks(100));
  }
}
