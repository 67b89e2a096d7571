package dev.gale.conformance.beyondstorm;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Script;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import dev.gale.conformance.kit.Task;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With {@code gale.chain}, neighbours share a thread and each still behaves as an executor. */
@Tag(Engine.NOT_ON_STORM)
@Tag(Engine.NOT_ON_GALE_CLUSTER)
@Tag(Engine.NOT_ON_GALE_SESSION)
class ChainTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();
  private final Probe<Call> spoutCalls = new Probe<>();
  private final Probe<Call> boltCalls = new Probe<>();
  private final Probe<Call> sinkCalls = new Probe<>();

  @BeforeEach
  void chain() {
    conf.put("gale.chain", true);
  }

  private RunningTopology submitLine(ScriptedSpout spout, ScriptedBolt bolt, ScriptedBolt sink)
      throws Exception {
    builder.setSpout("spout", spout);
    builder.setBolt("bolt", bolt).shuffleGrouping("spout");
    builder.setBolt("sink", sink).shuffleGrouping("bolt");
    return submit();
  }

  private static Set<String> threadsOf(Probe<Call> calls) {
    return calls.values().stream().map(Call::thread).collect(Collectors.toSet());
  }

  @Test
  void eachExecutorPreparesAndExecutesOnTheThreadOfItsOwnLeader() throws Exception {
    builder.setSpout("spout", Spouts.tracked(20).outcomesTo(outcomes).callsTo(spoutCalls), 2);
    builder
        .setBolt("bolt", Bolts.relaying().callsTo(boltCalls), 2)
        .setNumTasks(4)
        .shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.acking().callsTo(sinkCalls), 2).noneGrouping("bolt");
    submit();

    assertThat(outcomes.await(40)).hasSize(40).allMatch(outcome -> outcome.startsWith("ack"));
    assertThat(threadsOf(spoutCalls))
        .hasSize(2)
        .isEqualTo(threadsOf(boltCalls))
        .isEqualTo(threadsOf(sinkCalls));
    assertThat(
            boltCalls.values().stream()
                .collect(Collectors.groupingBy(call -> call, Collectors.counting()))
                .values())
        .as("one prepare and ten tuples for each of four tasks")
        .containsExactlyInAnyOrder(1L, 1L, 1L, 1L, 10L, 10L, 10L, 10L);
  }

  @Test
  void tupleHasBeenExecutedWhenItsEmitReturnsAndAFailReachesTheSpout() throws Exception {
    Probe<Integer> executed = new Probe<>();
    Probe<Call> sinkCalls = this.sinkCalls;
    submitLine(
        Spouts.idle()
            .outcomesTo(outcomes)
            .once(
                task -> {
                  task.out().emit(new Values(0), 0);
                  executed.add(Collections.frequency(Call.methods(sinkCalls), "execute"));
                }),
        Bolts.relaying(),
        Bolts.failing().callsTo(sinkCalls));

    assertThat(executed.awaitFirst()).isEqualTo(1);
    assertThat(outcomes.awaitFirst()).isEqualTo("fail 0");
  }

  private void assertOnlyTheBoltRestarts(Script<Task<OutputCollector>> crash) throws Exception {
    expectErrors();
    Gate crashed = new Gate();
    ScriptedBolt bolt =
        new ScriptedBolt(
            (task, input) -> {
              if (input.getInteger(0) == 100 && !crashed.isOpen()) {
                crashed.open();
                crash.run(task);
              }
              task.out().emit(input, input.getValues());
              task.out().ack(input);
            });
    RunningTopology topology =
        submitLine(
            Spouts.replaying(200).outcomesTo(outcomes).callsTo(spoutCalls),
            bolt.callsTo(boltCalls),
            Bolts.acking().callsTo(sinkCalls));

    eventually(
        () ->
            assertThat(outcomes.values())
                .filteredOn(outcome -> outcome.startsWith("ack"))
                .containsExactlyInAnyOrderElementsOf(Spouts.acks(200)));
    eventually(() -> assertThat(topology.errorsOf("bolt")).isNotEmpty());
    assertThat(Collections.frequency(Call.methods(boltCalls), "prepare")).isEqualTo(2);
    assertThat(Call.methods(spoutCalls)).containsOnlyOnce("open");
    assertThat(Call.methods(sinkCalls)).containsOnlyOnce("prepare");
  }

  @Test
  void exceptionRestartsOnlyItsOwnBolt() throws Exception {
    assertOnlyTheBoltRestarts(
        task -> {
          throw new IllegalStateException("on purpose");
        });
  }

  @Test
  void threadThatABoltStartsInExecuteIsItsOwn() throws Exception {
    assertOnlyTheBoltRestarts(
        task ->
            task.inBackground(
                    same -> {
                      throw new IllegalStateException("on purpose");
                    })
                .join());
  }

  @Test
  void followersOutliveACrashOfTheSpout() throws Exception {
    expectErrors();
    Gate crashed = new Gate();
    submitLine(
        Spouts.tracked(3)
            .callsTo(spoutCalls)
            .once(
                task -> {
                  if (!crashed.isOpen()) {
                    crashed.open();
                    throw new IllegalStateException("on purpose");
                  }
                }),
        Bolts.relaying().callsTo(boltCalls),
        Bolts.acking());

    Call.await(spoutCalls, "open", "open", "ack", "ack", "ack");
    assertThat(Call.methods(boltCalls)).containsOnlyOnce("prepare").hasSize(7);
  }

  @Test
  void oneCallThatEmitsFarPastItsCreditWhileTheFollowerIsDownKeepsItsOrder() throws Exception {
    expectErrors();
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 64);
    Gate crashed = new Gate();
    submitLine(
        Spouts.idle()
            .once(task -> Spouts.numbers(5000).forEach(n -> task.out().emit(new Values(n)))),
        Bolts.relaying()
            .onPrepare(
                task -> {
                  if (!crashed.isOpen()) {
                    crashed.open();
                    throw new IllegalStateException("on purpose");
                  }
                }),
        Bolts.expectingSequence(5000, outcomes));

    assertThat(outcomes.awaitFirst()).isEqualTo("all in order");
  }

  @Test
  void tuplesFromAnotherThreadAreExecutedOnTheChainsOwnInOrder() throws Exception {
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 64);
    submitLine(
        Spouts.idle()
            .callsTo(spoutCalls)
            .once(
                task ->
                    task.inBackground(
                        same -> Spouts.numbers(500).forEach(n -> same.out().emit(new Values(n))))),
        Bolts.relaying().callsTo(boltCalls),
        Bolts.expectingSequence(500, outcomes));

    assertThat(outcomes.awaitFirst()).isEqualTo("all in order");
    assertThat(threadsOf(boltCalls)).isEqualTo(threadsOf(spoutCalls));
  }

  @Test
  void threadThatTheLeaderWaitsForMayEmitPastItsCredit() throws Exception {
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 64);
    submitLine(
        Spouts.idle()
            .once(
                task ->
                    task.inBackground(
                            same ->
                                Spouts.numbers(300).forEach(n -> same.out().emit(new Values(n))))
                        .join()),
        Bolts.relaying(),
        Bolts.expectingSequence(300, outcomes));

    assertThat(outcomes.awaitFirst()).isEqualTo("all in order");
  }

  @Test
  void followerGetsItsTicksThoughTheSpoutNeverReturns() throws Exception {
    Probe<String> ticks = outcomes;
    submitLine(
        Spouts.idle()
            .once(
                task -> {
                  while (true) {
                    task.out().emit(new Values(0));
                    Thread.sleep(10);
                  }
                }),
        Bolts.relaying(),
        new ScriptedBolt(
                (task, input) -> {
                  if (TupleUtils.isTick(input)) {
                    ticks.add("tick");
                  }
                })
            .setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1));

    assertThat(ticks.await(2)).containsOnly("tick");
  }

  @Test
  void stalledBoltBehindAChainStopsItsSpout() throws Exception {
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 2048);
    Gate release = new Gate();
    Probe<Integer> emitted = new Probe<>();
    submitLine(
        Spouts.flooding(50_000, emitted),
        Bolts.relaying(),
        Bolts.expectingSequence(
                50_000,
                outcomes,
                (task, n) -> {
                  if (n == 0) {
                    release.pass();
                  }
                })
            .setting("gale.chain", false));

    assertThat(emitted.awaitStandstill()).isLessThan(10_000);
    release.open();
    assertThat(outcomes.awaitFirst()).isEqualTo("all in order");
  }
}
