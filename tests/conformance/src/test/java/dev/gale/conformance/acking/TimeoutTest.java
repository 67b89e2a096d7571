package dev.gale.conformance.acking;

import static dev.gale.conformance.kit.Waiting.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class TimeoutTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();

  @Test
  void unackedTuplesFailAfterOneToTwoTimeouts() throws Exception {
    Probe<Duration> ages = new Probe<>();
    conf.setMessageTimeoutSecs(4);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            // Spread over a whole period, to meet every phase of the engine's timer.
            .times(
                40,
                (task, n) -> {
                  task.out().emit(new Values(n), System.nanoTime());
                  Thread.sleep(100);
                })
            .onFail((task, id) -> ages.add(Duration.ofNanos(System.nanoTime() - (long) id))));
    builder.setBolt("dropping", Bolts.dropping()).shuffleGrouping("spout");
    submit();

    // The margins are for a timer that a busy machine delays.
    assertThat(ages.await(40))
        .allSatisfy(
            age -> assertThat(age).isBetween(Duration.ofSeconds(4 - 1), Duration.ofSeconds(8 + 8)));
  }

  @Test
  void timedOutTupleIsStillExecutedAndItsLateAckIsIgnored() throws Exception {
    Gate timedOut = new Gate();
    Probe<String> verdict = new Probe<>();
    conf.setMessageTimeoutSecs(1);
    builder.setSpout("spout", Spouts.tracked(2).outcomesTo(outcomes));
    builder
        .setBolt("stalled", Bolts.expectingSequence(2, verdict, (task, n) -> timedOut.pass()))
        .shuffleGrouping("spout");
    submit();

    outcomes.await(2);
    timedOut.open();
    assertThat(verdict.awaitSettled(1)).containsExactly("all in order");
    assertThat(outcomes.values()).containsExactlyInAnyOrder("fail 0", "fail 1");
  }

  @Test
  void resetTimeoutKeepsEveryRootOfTheInputAlive() throws Exception {
    Gate release = new Gate();
    List<Tuple> anchors = new ArrayList<>();
    conf.setMessageTimeoutSecs(5);
    builder.setSpout("spout", Spouts.tracked(3).outcomesTo(outcomes));
    builder
        .setBolt(
            "join",
            new ScriptedBolt(
                (task, input) -> {
                  anchors.add(input);
                  if (anchors.size() == 2) {
                    task.out().emit(anchors, new Values(0));
                    anchors.forEach(task.out()::ack);
                  }
                }))
        .shuffleGrouping("spout");
    builder
        .setBolt(
            "patient",
            new ScriptedBolt(
                (task, input) -> {
                  while (!release.isOpen()) {
                    task.out().resetTimeout(input);
                    Thread.sleep(100);
                  }
                  task.out().ack(input);
                }))
        .shuffleGrouping("join");
    submit();

    // Nobody resets the third root, so its end shows that the other two have outlived theirs.
    assertThat(outcomes.awaitSettled(1)).containsExactly("fail 2");
    release.open();
    assertThat(outcomes.await(3)).containsExactlyInAnyOrder("fail 2", "ack 0", "ack 1");
  }

  @Test
  void withTimeoutsOffATupleStaysPending() throws Exception {
    Gate release = new Gate();
    Probe<Delivery> deliveries = new Probe<>();
    conf.setMessageTimeoutSecs(1);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder.setBolt("sink", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    submit();

    deliveries.await(1);
    Thread.sleep(3500);
    release.open();
    assertThat(outcomes.await(1)).containsExactly("ack 0");
  }

  @Test
  void doubleAckInAnUnfinishedTreeMakesItTimeOut() throws Exception {
    Gate ackedTwice = new Gate();
    conf.setMessageTimeoutSecs(3);
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "twice",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().emit(input, new Values(0));
                  task.out().ack(input);
                  task.out().ack(input);
                  ackedTwice.open();
                }))
        .shuffleGrouping("spout");
    builder
        .setBolt(
            "child",
            new ScriptedBolt(
                (task, input) -> {
                  // An ack that came between the other two would complete the tree.
                  ackedTwice.pass();
                  settle();
                  task.out().ack(input);
                }))
        .shuffleGrouping("twice");
    submit();

    assertThat(outcomes.awaitSettled(1)).containsExactly("fail 0");
  }
}
