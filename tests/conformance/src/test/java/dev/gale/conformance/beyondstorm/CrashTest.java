package dev.gale.conformance.beyondstorm;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On Storm an exception halts the worker. On Gale it restarts one executor. */
@Tag(Engine.NOT_ON_STORM)
class CrashTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();
  private final Probe<Call> spoutCalls = new Probe<>();
  private final Probe<Call> boltCalls = new Probe<>();

  @BeforeEach
  void crashesAreReported() {
    expectErrors();
  }

  private static void crashOnce(Gate crashed) {
    if (!crashed.isOpen()) {
      crashed.open();
      throw new IllegalStateException("on purpose");
    }
  }

  private static long count(Probe<Call> calls, String method) {
    return Call.methods(calls).stream().filter(method::equals).count();
  }

  private void assertOnlyTheBoltRestartsAndNothingIsLost(ScriptedBolt bolt) throws Exception {
    Probe<Call> sinkCalls = new Probe<>();
    builder.setSpout("spout", Spouts.replaying(200).outcomesTo(outcomes).callsTo(spoutCalls));
    builder.setBolt("bolt", bolt.callsTo(boltCalls)).shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.acking().callsTo(sinkCalls)).shuffleGrouping("bolt");
    RunningTopology topology = submit();

    eventually(
        () ->
            assertThat(outcomes.values())
                .filteredOn(outcome -> outcome.startsWith("ack"))
                .containsExactlyInAnyOrderElementsOf(Spouts.acks(200)));
    topology.awaitError("bolt", "IllegalStateException", "on purpose");
    eventually(() -> assertThat(count(boltCalls, "prepare")).isEqualTo(2));
    assertThat(count(spoutCalls, "open")).isEqualTo(1);
    assertThat(count(sinkCalls, "prepare")).isEqualTo(1);
  }

  @Test
  void exceptionInExecuteRestartsOnlyThatBolt() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheBoltRestartsAndNothingIsLost(
        new ScriptedBolt(
            (task, input) -> {
              if (input.getInteger(0) == 100) {
                crashOnce(crashed);
              }
              task.out().emit(input, input.getValues());
              task.out().ack(input);
            }));
  }

  @Test
  void exceptionInPrepareRestartsOnlyThatBolt() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheBoltRestartsAndNothingIsLost(
        Bolts.relaying().onPrepare(task -> crashOnce(crashed)));
  }

  @Test
  void exceptionOnAThreadThatTheBoltStartedRestartsOnlyThatBolt() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheBoltRestartsAndNothingIsLost(
        Bolts.relaying().onPrepare(task -> task.inBackground(same -> crashOnce(crashed))));
  }

  @Test
  void exceptionInABoltThatEmitsFromTheSharedExecutorRestartsOnlyThatBolt() throws Exception {
    Gate crashed = new Gate();
    Gate restarted = new Gate();
    assertOnlyTheBoltRestartsAndNothingIsLost(
        new ScriptedBolt(
                (task, input) -> {
                  task.context()
                      .getSharedExecutor()
                      .execute(
                          () -> {
                            eventually(() -> assertThat(restarted.isOpen()).isTrue());
                            task.out().emit(input, input.getValues());
                            task.out().ack(input);
                          });
                  crashOnce(crashed);
                })
            .onPrepare(
                task -> {
                  if (crashed.isOpen()) {
                    restarted.open();
                  }
                }));
  }

  @Test
  void exceptionInATaskOfTheSharedExecutorRestartsOnlyItsBolt() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheBoltRestartsAndNothingIsLost(
        Bolts.relaying()
            .onPrepare(
                task -> task.context().getSharedExecutor().execute(() -> crashOnce(crashed))));
  }

  private void assertOnlyTheSpoutRestarts(ScriptedSpout spout) throws Exception {
    builder.setSpout("spout", spout.callsTo(spoutCalls));
    builder.setBolt("bolt", Bolts.acking().callsTo(boltCalls)).shuffleGrouping("spout");
    RunningTopology topology = submit();

    topology.awaitError("spout", "IllegalStateException", "on purpose");
    Call.await(spoutCalls, "open", "activate", "open", "activate", "nextTuple", "ack");
    assertThat(count(spoutCalls, "open")).isEqualTo(2);
    assertThat(count(boltCalls, "prepare")).isEqualTo(1);
  }

  @Test
  void exceptionInNextTupleRestartsOnlyTheSpout() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheSpoutRestarts(Spouts.tracked(3).once(task -> crashOnce(crashed)));
  }

  @Test
  void exceptionInAckRestartsOnlyTheSpout() throws Exception {
    Gate crashed = new Gate();
    assertOnlyTheSpoutRestarts(Spouts.tracked(3).onAck((task, id) -> crashOnce(crashed)));
  }

  @Test
  void restartedSpoutGetsNoCallbackForEarlierEmits() throws Exception {
    Gate crashed = new Gate();
    Gate release = new Gate();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .outcomesTo(outcomes)
            .once(task -> task.out().emit(new Values(0), crashed.isOpen() ? "new" : "old"))
            .once(
                task -> {
                  deliveries.await(1);
                  crashOnce(crashed);
                }));
    builder.setBolt("bolt", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    submit();

    deliveries.await(2);
    release.open();
    assertThat(outcomes.awaitSettled(1)).containsExactly("ack new");
  }

  @Test
  void tuplesThatACrashedBoltHeldFailWithoutATimeout() throws Exception {
    Gate crashed = new Gate();
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    builder.setSpout("spout", Spouts.tracked(4).outcomesTo(outcomes));
    builder
        .setBolt(
            "hoarder",
            new ScriptedBolt(
                (task, input) -> {
                  if (input.getInteger(0) == 1) {
                    task.out().ack(input);
                  } else if (input.getInteger(0) == 3) {
                    crashOnce(crashed);
                  }
                }))
        .shuffleGrouping("spout");
    submit();

    assertThat(outcomes.await(4)).containsExactlyInAnyOrder("fail 0", "ack 1", "fail 2", "fail 3");
  }

  @Test
  void otherExecutorsOfTheComponentKeepRunning() throws Exception {
    Gate crashed = new Gate();
    conf.setNumAckers(1);
    builder.setSpout("spout", Spouts.replaying(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                    (task, input) -> {
                      if (task.index() == 1) {
                        crashOnce(crashed);
                      }
                      task.out().ack(input);
                    })
                .callsTo(boltCalls),
            2)
        .setNumTasks(4)
        .allGrouping("spout");
    submit();

    assertThat(outcomes.await(2)).containsExactly("fail 0", "ack 0");
    assertThat(boltCalls.values())
        .filteredOn(call -> call.method().equals("prepare"))
        .extracting(Call::task)
        .containsExactlyInAnyOrder(2, 3, 4, 5, 2, 3);
  }

  @Test
  void emitForAReplacedBoltSendsNothingAndEndsItsThread() throws Exception {
    Gate crashed = new Gate();
    Gate replaced = new Gate();
    Gate haunted = new Gate();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout(
        "spout", Spouts.untracked(1).after(haunted, task -> task.out().emit(new Values(1))));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                    (task, input) -> {
                      if (input.getInteger(0) == 0) {
                        // Not inBackground, whose threads end with their task.
                        Thread ghost =
                            new Thread(() -> emitOnceReplaced(task.out(), replaced, haunted));
                        ghost.setDaemon(true);
                        ghost.start();
                        crashOnce(crashed);
                      }
                      task.out().emit(input.getValues());
                    })
                .onPrepare(
                    task -> {
                      if (crashed.isOpen()) {
                        replaced.open();
                      }
                    }))
        .shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.recording(deliveries)).shuffleGrouping("bolt");
    submit();

    assertThat(deliveries.awaitSettled(1)).extracting(Delivery::number).containsExactly(1);
  }

  private static void emitOnceReplaced(OutputCollector out, Gate replaced, Gate done) {
    eventually(() -> assertThat(replaced.isOpen()).isTrue());
    assertThatThrownBy(() -> out.emit(new Values(-1)))
        .isInstanceOf(Error.class)
        .hasMessageContaining("has restarted");
    done.open();
  }

  @Test
  void crashThatRecursIsOneErrorAndOtherTuplesGetThrough() throws Exception {
    Probe<Call> neverPrepared = new Probe<>();
    builder.setSpout("spout", Spouts.replaying(20).outcomesTo(outcomes));
    builder
        .setBolt(
            "poisoned",
            new ScriptedBolt(
                    (task, input) -> {
                      if (input.getInteger(0) == 3) {
                        throw new IllegalStateException("always");
                      }
                      task.out().ack(input);
                    })
                .callsTo(boltCalls))
        .shuffleGrouping("spout");
    builder.setSpout("idle", Spouts.idle());
    builder
        .setBolt(
            "broken",
            Bolts.acking().callsTo(neverPrepared).onPrepare(task -> crashOnce(new Gate())),
            2)
        .shuffleGrouping("idle");
    RunningTopology topology = submit();

    eventually(
        () ->
            assertThat(outcomes.values())
                .filteredOn(outcome -> outcome.startsWith("ack"))
                .hasSize(19));
    eventually(() -> assertThat(count(boltCalls, "prepare")).isGreaterThan(5));
    eventually(() -> assertThat(count(neverPrepared, "prepare")).isGreaterThan(10));
    eventually(
        () ->
            assertThat(topology.errorsOf("poisoned"))
                .singleElement()
                .asString()
                .contains("always"));
    eventually(
        () ->
            assertThat(topology.errorsOf("broken"))
                .singleElement()
                .asString()
                .contains("on purpose"));
  }

  @Test
  void topologyThatKeepsCrashingLeavesOthersAlone() throws Exception {
    Gate crashedOften = new Gate();
    Probe<Call> crashing = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .callsTo(spoutCalls)
            .outcomesTo(outcomes)
            .after(crashedOften, task -> task.out().emit(new Values(0), 0)));
    builder.setBolt("bolt", Bolts.acking()).shuffleGrouping("spout");
    submit();
    TopologyBuilder broken = new TopologyBuilder();
    broken.setSpout(
        "spout", new ScriptedSpout().callsTo(crashing).once(task -> crashOnce(new Gate())));
    submit(freshName(), broken.createTopology(), null);

    Call.await(crashing, "open", "open", "open");
    crashedOften.open();

    assertThat(outcomes.await(1)).containsExactly("ack 0");
    assertThat(count(spoutCalls, "open")).isEqualTo(1);
  }
}
