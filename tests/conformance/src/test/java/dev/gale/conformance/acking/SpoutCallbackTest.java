package dev.gale.conformance.acking;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class SpoutCallbackTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();

  @Test
  void tupleWithoutMessageIdHasNoCallbackAndIsNeverPending() throws Exception {
    Probe<Call> calls = new Probe<>();
    conf.setMaxSpoutPending(1);
    builder.setSpout("spout", Spouts.untracked(10).outcomesTo(outcomes));
    builder.setBolt("failing", Bolts.failing()).shuffleGrouping("spout");
    builder.setBolt("dropping", Bolts.dropping().callsTo(calls)).shuffleGrouping("spout");
    submit();

    calls.awaitSettled(11);
    assertThat(outcomes.values()).isEmpty();
  }

  @Test
  void withoutAckersTheAckRunsInsideEmitAndNothingFailsOrIsPending() throws Exception {
    Probe<String> events = new Probe<>();
    conf.setNumAckers(0);
    conf.setMaxSpoutPending(1);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .outcomesTo(events)
            .times(
                2,
                (task, n) -> {
                  task.out().emit(new Values(n), n);
                  events.add("emitted " + n);
                }));
    builder.setBolt("failing", Bolts.failing()).shuffleGrouping("spout");
    submit();

    assertThat(events.awaitSettled(4)).containsExactly("ack 0", "emitted 0", "ack 1", "emitted 1");
  }

  @Test
  void tupleWithNoSubscriberIsAckedAfterEmitReturnsNoTask() throws Exception {
    Probe<String> events = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .outcomesTo(events)
            .once(task -> events.add("sent to " + task.out().emit(new Values(0), "lonely"))));
    submit();

    assertThat(events.await(2)).containsExactly("sent to []", "ack lonely");
  }

  @Test
  void sameUnserializableIdObjectComesBackToItsTaskOncePerEmit() throws Exception {
    Probe<String> returned = new Probe<>();
    AtomicReference<Object> sent = new AtomicReference<>();
    builder
        .setSpout(
            "spout",
            new ScriptedSpout()
                .onOpen(task -> sent.set(new Object()))
                .times(3, (task, n) -> task.out().emit(new Values(n), sent.get()))
                .onAck(
                    (task, id) ->
                        returned.add(task.index() + (id == sent.get() ? " same" : " other"))),
            2)
        .setNumTasks(3);
    builder.setBolt("sink", Bolts.acking(), 2).noneGrouping("spout");
    submit();

    assertThat(returned.awaitSettled(9).stream().collect(groupingBy(s -> s, counting())))
        .isEqualTo(Map.of("0 same", 3L, "1 same", 3L, "2 same", 3L));
  }

  @Test
  void spoutMayEmitFromAckAndFail() throws Exception {
    builder.setSpout(
        "spout",
        Spouts.tracked(1)
            .outcomesTo(outcomes)
            .onAck((task, id) -> task.out().emit(new Values((int) id + 1), (int) id + 1))
            .onFail(
                (task, id) -> {
                  if ((int) id < 3) {
                    task.out().emit(new Values((int) id + 1), (int) id + 1);
                  }
                }));
    builder
        .setBolt(
            "evens",
            new ScriptedBolt(
                (task, input) -> {
                  if (input.getInteger(0) % 2 == 0) {
                    task.out().ack(input);
                  } else {
                    task.out().fail(input);
                  }
                }))
        .shuffleGrouping("spout");
    submit();

    assertThat(outcomes.await(4)).containsExactly("ack 0", "fail 1", "ack 2", "fail 3");
  }

  @Test
  void laterTupleIsAckedWhileAnEarlierOneIsHeld() throws Exception {
    builder.setSpout("spout", Spouts.tracked(2).outcomesTo(outcomes));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  if (input.getInteger(0) == 1) {
                    task.out().ack(input);
                  }
                }))
        .shuffleGrouping("spout");
    submit();

    assertThat(outcomes.awaitSettled(1)).containsExactly("ack 1");
  }
}
