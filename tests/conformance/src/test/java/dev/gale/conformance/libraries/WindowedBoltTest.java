package dev.gale.conformance.libraries;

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
import java.util.Arrays;
import org.apache.storm.bolt.JoinBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.topology.base.BaseWindowedBolt.Duration;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class WindowedBoltTest extends ConformanceTest {
  @Test
  void slidingCountWindowEmitsItsSumsAndAcksWhatExpires() throws Exception {
    Probe<Delivery> sums = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(8).outcomesTo(outcomes));
    builder
        .setBolt("window", new SummingWindow().withWindow(Count.of(4), Count.of(2)))
        .globalGrouping("spout");
    builder.setBolt("sink", Bolts.recording(sums)).globalGrouping("window");
    submit();

    assertThat(sums.await(4)).extracting(Delivery::number).containsExactly(1, 6, 14, 22);
    assertThat(outcomes.awaitSettled(4)).containsExactlyInAnyOrderElementsOf(Spouts.acks(4));
  }

  @Test
  void timeWindowEmitsAndAcksFromItsTimerWhenNoTupleFollows() throws Exception {
    Probe<Delivery> sums = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(100).outcomesTo(outcomes));
    // A window drops what is older than its length, which on a busy machine may be any tuple.
    builder
        .setBolt("window", new SummingWindow().withWindow(Duration.seconds(4), Duration.of(500)))
        .globalGrouping("spout");
    builder.setBolt("sink", Bolts.recording(sums)).globalGrouping("window");
    submit();

    assertThat(outcomes.await(100)).containsExactlyInAnyOrderElementsOf(Spouts.acks(100));
    assertThat(sums.values()).extracting(Delivery::number).contains(4950);
  }

  private static ScriptedSpout twoSecondsOf(int unit, Probe<String> sent) {
    return Spouts.idle()
        .fields("n", "time")
        .times(2, (task, n) -> task.out().emit(new Values(unit * (n + 1), 500L + 1000 * n)))
        .once(task -> sent.add("both"));
  }

  @Test
  void eventTimeWindowWaitsForEveryInputAndSendsLateTuplesToTheirStream() throws Exception {
    Probe<Delivery> sums = new Probe<>();
    Probe<Object> late = new Probe<>();
    Probe<String> sent = new Probe<>();
    Gate firstMovesOn = new Gate();
    Gate secondMovesOn = new Gate();
    Gate closed = new Gate();
    // The whole input tuple goes on the late stream, and no Kryo can carry that to another worker.
    conf.setNumWorkers(1);
    builder.setSpout(
        "first",
        twoSecondsOf(1, sent)
            .after(firstMovesOn, task -> task.out().emit(new Values(0, 4000L)))
            .after(closed, task -> task.out().emit(new Values(7, 100L))));
    builder.setSpout(
        "second",
        twoSecondsOf(10, sent).after(secondMovesOn, task -> task.out().emit(new Values(0, 4000L))));
    builder
        .setBolt(
            "window",
            new SummingWindow()
                .withTumblingWindow(Duration.seconds(1))
                .withTimestampField("time")
                .withLag(Duration.seconds(2))
                .withLateTupleStream("late"))
        .globalGrouping("first")
        .globalGrouping("second");
    builder.setBolt("sink", Bolts.recording(sums)).globalGrouping("window");
    builder
        .setBolt(
            "rescue",
            new ScriptedBolt((task, in) -> late.add(((Tuple) in.getValue(0)).getValue(0))))
        .globalGrouping("window", "late");
    submit();

    sent.await(2);
    firstMovesOn.open();
    settle();
    assertThat(sums.values()).isEmpty();
    secondMovesOn.open();
    assertThat(sums.await(2)).extracting(Delivery::number).containsExactly(11, 22);
    closed.open();
    assertThat(late.awaitFirst()).isEqualTo(7);
  }

  @Test
  void joinBoltMatchesTuplesOfOneWindow() throws Exception {
    Probe<Delivery> rows = new Probe<>();
    builder.setSpout(
        "users",
        Spouts.idle()
            .fields("id", "name")
            .times(3, (task, n) -> task.out().emit(new Values(n, "user" + n), n)));
    builder.setSpout(
        "orders",
        Spouts.idle()
            .fields("user", "sum")
            .times(3, (task, n) -> task.out().emit(new Values(n + 1, 10 * n))));
    builder
        .setBolt(
            "join",
            new JoinBolt("users", "id")
                .leftJoin("orders", "user", "users")
                .select("name,sum")
                .withTumblingWindow(Count.of(6)))
        .fieldsGrouping("users", new Fields("id"))
        .fieldsGrouping("orders", new Fields("user"));
    builder.setBolt("sink", Bolts.recording(rows)).globalGrouping("join");
    submit();

    assertThat(rows.await(3))
        .extracting(Delivery::values)
        .containsExactlyInAnyOrder(
            Arrays.asList("user0", null), Arrays.asList("user1", 0), Arrays.asList("user2", 10));
  }
}
