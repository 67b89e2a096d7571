package dev.gale.conformance.state;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import dev.gale.nimbus.calls.GaleCall;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Engine.NOT_ON_STORM)
class ManagedStateTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();

  @Test
  void crashLosesNoAckedUpdateAndHooksKeepTheirOrder() throws Exception {
    expectErrors();
    Gate crash = new Gate();
    Gate hasCrashed = new Gate();
    Tallying bolt =
        new Tallying(
            (self, input) -> {
              if (input.getInteger(0) == 1000) {
                hasCrashed.open();
                throw new IllegalStateException("planted");
              }
            });
    // With one checkpoint for each pending tuple, this would take far too long.
    conf.setMaxSpoutPending(1);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .outcomesTo(outcomes)
            .times(
                300,
                (task, n) -> {
                  if (!hasCrashed.isOpen()) {
                    task.out().emit(new Values(n), n);
                  }
                })
            .after(
                crash,
                task -> {
                  if (!hasCrashed.isOpen()) {
                    task.out().emit(new Values(1000), 1000);
                  }
                }));
    builder.setBolt("tally", bolt).shuffleGrouping("spout");
    submit();

    assertThat(outcomes.await(300)).containsExactlyElementsOf(Spouts.acks(300));
    crash.open();

    assertThat(bolt.restored.await(10))
        .containsExactlyInAnyOrderElementsOf(Tallying.stateAfter(300));
    bolt.hooks.awaitValue("rollback");
    List<String> hooks = bolt.hooks.values();
    assertThat(hooks).startsWith("initState", "prepare 0").contains("commit 0");
    String repeated = hooks.get(hooks.indexOf("rollback") - 1);
    assertThat(repeated).as("the commit that the crash may have cut off").startsWith("commit ");
    int txid = Integer.parseInt(repeated.substring("commit ".length()));
    eventually(
        () ->
            assertThat(bolt.hooks.values())
                .containsSubsequence("rollback", "prepare " + (txid + 1), "commit " + (txid + 1)));
  }

  @Test
  void spoutsThatReplayFromMemoryOutliveARollbackEvenWhileTheyBlock() throws Exception {
    expectErrors();
    Probe<Integer> crashedAt = new Probe<>();
    Probe<Integer> acked = new Probe<>();
    Probe<String> opened = new Probe<>();
    Gate wake = new Gate();
    Tallying bolt =
        new Tallying(
            (self, input) -> {
              int n = input.getInteger(0);
              if ((n == 150 || n == 1000) && !crashedAt.values().contains(n)) {
                opened.await(2);
                crashedAt.add(n);
                throw new IllegalStateException("planted");
              }
            });
    Gate last = new Gate();
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    builder.setSpout(
        "spout",
        Spouts.replaying(199)
            .after(last, task -> task.out().emit(new Values(1000)))
            .onOpen(task -> opened.add("spout"))
            .onAck((task, id) -> acked.add((Integer) id)));
    builder.setSpout(
        "asleep",
        Spouts.idle()
            .once(
                task -> {
                  task.out().emit(new Values(199), 199);
                  wake.pass();
                })
            .onFail((task, id) -> task.out().emit(new Values(id), id))
            .onOpen(task -> opened.add("asleep"))
            .onAck((task, id) -> acked.add((Integer) id)));
    builder.setBolt("tally", bolt).shuffleGrouping("spout").shuffleGrouping("asleep");
    submit();

    acked.await(199);
    wake.open();
    assertThat(acked.await(200)).containsExactlyInAnyOrderElementsOf(Spouts.numbers(200));
    int restoredBefore = bolt.restored.size();
    last.open();

    List<String> restored = bolt.restored.await(restoredBefore + 10);
    // A tuple may be in the state twice, if its ack was on its way at the crash.
    assertThat(restored.subList(restoredBefore, restored.size()))
        .map(ManagedStateTest::withoutCount)
        .containsExactlyInAnyOrderElementsOf(
            Tallying.stateAfter(200).stream().map(ManagedStateTest::withoutCount).toList());
    assertThat(crashedAt.values()).containsExactly(150, 1000);
    assertThat(opened.values()).containsExactlyInAnyOrder("spout", "asleep");
  }

  @Test
  void cutsAndRollbacksGoThroughAChain() throws Exception {
    expectErrors();
    conf.put("gale.chain", true);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    Gate crash = new Gate();
    Probe<Call> calls = new Probe<>();
    Tallying tally = new Tallying();
    builder.setSpout(
        "spout",
        Spouts.tracked(200)
            .outcomesTo(outcomes)
            .after(crash, task -> task.out().emit(new Values(-1))));
    builder.setBolt("leader", Bolts.relaying().callsTo(calls), 2).shuffleGrouping("spout");
    builder
        .setBolt(
            "follower",
            new ScriptedBolt(
                    (task, input) -> {
                      task.out()
                          .emit(input, new Values(Objects.checkIndex(input.getInteger(0), 200)));
                      task.out().ack(input);
                    })
                .callsTo(calls),
            2)
        .shuffleGrouping("leader");
    builder.setBolt("tally", tally).shuffleGrouping("follower");
    submit();

    assertThat(outcomes.await(200)).containsExactlyInAnyOrderElementsOf(Spouts.acks(200));
    assertThat(calls.values().stream().map(Call::thread).distinct()).hasSize(2);
    crash.open();

    assertThat(tally.restored.await(10)).hasSize(10).allMatch(entry -> entry.contains("=20x"));
    eventually(
        () -> assertThat(Collections.frequency(Call.methods(calls), "prepare")).isEqualTo(8));
  }

  private static String withoutCount(String entry) {
    return entry.replaceFirst("[0-9]+x", "");
  }

  @Test
  void slowCheckpointAcksNothingEarlyAndReplaysNothing() throws Exception {
    Gate unblock = new Gate();
    Gate send = new Gate();
    Tallying bolt = new Tallying();
    Probe<Integer> blocked = new Probe<>();
    conf.setMessageTimeoutSecs(3);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    builder.setSpout("slow", Spouts.idle().once(task -> task.out().emit(new Values(0))));
    builder
        .setBolt(
            "blocker",
            new ScriptedBolt(
                (task, input) -> {
                  blocked.add(0);
                  unblock.pass();
                }))
        .shuffleGrouping("slow");
    builder.setSpout(
        "spout",
        Spouts.idle()
            .after(send, task -> {})
            .times(50, (task, n) -> task.out().emit(new Values(n), n))
            .outcomesTo(outcomes));
    builder.setBolt("tally", bolt).shuffleGrouping("spout").shuffleGrouping("blocker");
    submit();

    blocked.awaitFirst();
    bolt.hooks.awaitStandstill();
    send.open();
    Thread.sleep(7000); // Longer than any tuple could stay pending on Storm.
    assertThat(outcomes.values()).isEmpty();
    unblock.open();

    assertThat(outcomes.awaitSettled(50)).containsExactlyElementsOf(Spouts.acks(50));
  }

  /** Adds up in place, and slowly, on the thread that fires its windows. */
  private static final class SlowWindow
      extends BaseStatefulWindowedBolt<KeyValueState<String, List<Integer>>> {
    private final Probe<String> seen;
    private transient KeyValueState<String, List<Integer>> state;
    private volatile boolean isFiring;

    SlowWindow(Probe<String> seen) {
      this.seen = seen;
    }

    @Override
    public void initState(KeyValueState<String, List<Integer>> state) {
      this.state = state;
    }

    @Override
    public void execute(TupleWindow window) {
      isFiring = true;
      state.put("numbers", state.get("numbers", new ArrayList<>()));
      Utils.sleep(300);
      window.getIter().forEachRemaining(tuple -> state.get("numbers").add(tuple.getInteger(0)));
      isFiring = false;
      seen.add("fired");
    }

    @Override
    public void prePrepare(long txid) {
      if (isFiring) {
        seen.add("cut while firing");
      }
    }
  }

  @Test
  void noCutFallsInTheMiddleOfATimeWindow() throws Exception {
    Probe<String> seen = new Probe<>();
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .outcomesTo(outcomes)
            .forever(
                (task, n) -> {
                  task.out().emit(new Values(n), n);
                  Thread.sleep(50);
                }));
    builder
        .setBolt(
            "window",
            new SlowWindow(seen)
                .withTumblingWindow(BaseWindowedBolt.Duration.of(700))
                .withPersistence())
        .shuffleGrouping("spout");
    submit();

    outcomes.await(10);
    assertThat(seen.await(3)).containsOnly("fired");
  }

  @Test
  void spoutThatBlocksForGoodHoldsUpNoCheckpoint() throws Exception {
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    builder.setSpout("asleep", Spouts.idle().once(task -> new Gate().pass()));
    builder.setSpout("spout", Spouts.tracked(10).outcomesTo(outcomes));
    builder.setBolt("tally", new Tallying()).shuffleGrouping("spout").shuffleGrouping("asleep");
    submit();

    assertThat(outcomes.await(10)).containsExactlyElementsOf(Spouts.acks(10));
  }

  @Test
  void rebalanceKeepsStateThatOutgrowsItsCache() throws Exception {
    Gate hasRun = new Gate();
    Tallying bolt = new Tallying();
    conf.put("gale.state.cache.mb", 0);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    conf.setNumWorkers(1);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .fields("n", "digit")
            .outcomesTo(outcomes)
            .times(
                201,
                (task, n) -> {
                  int number = n == 200 ? -7 : n;
                  if (!hasRun.isOpen()) {
                    task.out().emit(new Values(number, Math.abs(number) % 10), n);
                  }
                }));
    builder.setBolt("tally", bolt, 1).setNumTasks(5).fieldsGrouping("spout", new Fields("digit"));
    RunningTopology topology = submit();
    outcomes.await(201);
    hasRun.open();

    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(0);
    options.set_num_workers(2);
    options.put_to_num_executors("tally", 2);
    nimbus().rebalance(topology.name(), options);

    assertThat(bolt.restored.awaitSettled(9))
        .containsExactlyInAnyOrderElementsOf(
            Tallying.stateAfter(200).stream().filter(entry -> !entry.startsWith("7=")).toList());
    eventually(() -> assertThat(topology.info().get_status()).isEqualTo("ACTIVE"));
  }

  /** Puts each number into a list that it keeps, and at -1 fills and empties its state. */
  private static final class Keeping extends BaseStatefulBolt<KeyValueState<Object, Object>> {
    final Probe<String> seen = new Probe<>();
    private transient KeyValueState<Object, Object> state;
    private transient OutputCollector out;
    private transient List<Integer> kept;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void initState(KeyValueState<Object, Object> state) {
      this.state = state;
      seen.add("restored " + state.get("kept"));
    }

    @Override
    public void execute(Tuple input) {
      int n = input.getInteger(0);
      if (n == -2) {
        throw new IllegalStateException("planted");
      } else if (n == -1) {
        IntStream.range(0, 1000).forEach(key -> state.put(key, key));
        int removed = 0;
        for (var entries = state.iterator(); entries.hasNext(); removed++) {
          entries.next();
          entries.remove();
        }
        seen.add("removed " + removed);
      } else {
        if (kept == null) {
          kept = new ArrayList<>();
          state.put("kept", kept);
        }
        kept.add(n);
        state.put(n, new long[] {n});
      }
      out.ack(input);
    }
  }

  /** Emits each number once it is added, and only once even if the spout restarts. */
  private void feed(Probe<Integer> numbers, Keeping bolt) {
    Probe<Integer> emitted = new Probe<>();
    conf.put("gale.state.cache.mb", 0);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .outcomesTo(outcomes)
            .forever(
                (task, unused) -> {
                  if (emitted.size() < numbers.size()) {
                    int n = numbers.values().get(emitted.size());
                    emitted.add(n);
                    task.out().emit(new Values(n), n);
                  }
                }));
    builder.setBolt("keeping", bolt).shuffleGrouping("spout");
  }

  @Test
  void valueThatTheBoltKeepsIsInEveryCheckpoint() throws Exception {
    expectErrors();
    Probe<Integer> numbers = new Probe<>();
    Keeping bolt = new Keeping();
    feed(numbers, bolt);
    submit();

    for (int n = 0; n < 4; n++) {
      numbers.add(n);
      outcomes.await(n + 1);
    }
    numbers.add(-2);

    assertThat(bolt.seen.await(2)).containsExactly("restored null", "restored [0, 1, 2, 3]");
  }

  @Test
  void iterationSkipsNoKeyThoughTheStoreLosesThoseBehindIt() throws Exception {
    Probe<Integer> numbers = new Probe<>();
    Keeping bolt = new Keeping();
    feed(numbers, bolt);
    submit();

    numbers.add(-1);

    assertThat(bolt.seen.await(2)).containsExactly("restored null", "removed 1000");
  }

  @Test
  void checkpointsThatFailAtTheirTriggerAreReportedWithTheCause() throws Exception {
    expectErrors();
    Probe<Integer> numbers = new Probe<>();
    feed(numbers, new Keeping());
    RunningTopology topology = submit();
    String savepoint =
        GaleCall.send(nimbus(), GaleCall.Kind.SAVEPOINT, topology.name(), Map.of()).text("path");
    Path folder = Path.of(savepoint.replaceFirst("^file:", "")).getParent().getParent();

    // A checkpoint may make the folder anew at any moment.
    eventually(
        () -> {
          if (Files.exists(folder)) {
            Files.move(folder, folder.resolveSibling("stray-" + UUID.randomUUID()));
          }
          assertThatCode(() -> Files.createFile(folder)).doesNotThrowAnyException();
        });
    numbers.add(0);

    topology.awaitError("__system", "No checkpoint has completed", folder.toString());
    assertThat(outcomes.values()).isEmpty();
    Files.delete(folder);
    assertThat(outcomes.await(1)).containsExactlyElementsOf(Spouts.acks(1));
  }

  @Test
  void oneSettingTiesAnyTopologysAcksToCheckpointsEvenInABusyLoop() throws Exception {
    conf.put("gale.checkpoint.acks", true);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 64);
    builder.setSpout("spout", Spouts.summarizing(3000, outcomes));
    builder
        .setBolt("a", Bolts.relaying(), 2)
        .shuffleGrouping("spout")
        .shuffleGrouping("b", "again");
    builder
        .setBolt(
            "b",
            new ScriptedBolt(
                    (task, input) -> {
                      int n = input.getInteger(0);
                      task.out()
                          .emit(n < 15_000 ? "again" : "default", input, new Values(n + 3000));
                      task.out().ack(input);
                    })
                .stream("again", "n"),
            2)
        .shuffleGrouping("a");
    builder.setBolt("out", Bolts.acking()).shuffleGrouping("a").shuffleGrouping("b");
    RunningTopology topology = submit();

    assertThat(outcomes.await(1)).containsExactly("3000 acked");
    assertThat(
            GaleCall.send(nimbus(), GaleCall.Kind.SAVEPOINT, topology.name(), Map.of())
                .text("path"))
        .contains("savepoint-");
  }
}
