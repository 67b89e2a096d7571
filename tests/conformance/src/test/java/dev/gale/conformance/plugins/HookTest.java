package dev.gale.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

public class HookTest extends ConformanceTest {
  private static final String PROBE_KEY = "hook.probe";

  private final Probe<String> events = new Probe<>();

  /** Leaves out Storm's traffic with its ackers, which Gale does not have. */
  public static final class Recorder extends BaseTaskHook {
    private Probe<String> events;
    private String component;

    private void record(String event) {
      if (!Utils.isSystemId(component)) {
        events.add(component + " " + event);
      }
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      events = new Probe<>((String) conf.get(PROBE_KEY));
      component = context.getThisComponentId();
      record("hooked");
    }

    @Override
    public void emit(EmitInfo info) {
      if (!Utils.isSystemId(info.stream)) {
        record("emit " + info.values + " from " + info.taskId + " to " + info.outTasks);
      }
    }

    @Override
    public void spoutAck(SpoutAckInfo info) {
      record("spoutAck " + info.messageId);
    }

    @Override
    public void spoutFail(SpoutFailInfo info) {
      record("spoutFail " + info.messageId);
    }

    @Override
    public void boltExecute(BoltExecuteInfo info) {
      record("boltExecute " + info.tuple.getValues());
    }

    @Override
    public void boltAck(BoltAckInfo info) {
      record("boltAck " + info.tuple.getValues());
    }

    @Override
    public void boltFail(BoltFailInfo info) {
      record("boltFail " + info.tuple.getValues());
    }

    @Override
    public void cleanup() {
      record("unhooked");
    }
  }

  @Test
  void automaticTaskHooksSeeEveryEvent() throws Exception {
    conf.setNumAckers(1);
    conf.setMaxSpoutPending(1);
    conf.put(PROBE_KEY, events.id());
    conf.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, List.of(Recorder.class.getName()));
    builder.setSpout("spout", Spouts.tracked(2));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  if (input.getInteger(0) == 0) {
                    task.out().emit(new Values("out"));
                    task.out().ack(input);
                  } else {
                    task.out().fail(input);
                  }
                }))
        .shuffleGrouping("spout");
    RunningTopology topology = submit();
    events.await(11);
    topology.kill(0);

    assertThat(events.await(13))
        .filteredOn(event -> event.startsWith("spout "))
        .containsExactly(
            "spout hooked",
            "spout emit [0] from 3 to [2]",
            "spout spoutAck 0",
            "spout emit [1] from 3 to [2]",
            "spout spoutFail 1",
            "spout unhooked");
    assertThat(events.values())
        .filteredOn(event -> event.startsWith("bolt "))
        .containsExactly(
            "bolt hooked",
            "bolt emit [out] from 2 to []",
            "bolt boltAck [0]",
            "bolt boltExecute [0]",
            "bolt boltFail [1]",
            "bolt boltExecute [1]",
            "bolt unhooked");
  }

  public static final class Stamper extends BaseTaskHook {
    @Override
    public void emit(EmitInfo info) {
      if (!Utils.isSystemId(info.stream)) {
        Utils.sleep(200); // Time for a receiver that has the tuple already.
        info.values.set(0, "stamped");
      }
    }
  }

  @Test
  void hookSeesAnEmitBeforeItsReceiverDoes() throws Exception {
    Probe<String> received = new Probe<>();
    conf.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, List.of(Stamper.class.getName()));
    builder.setSpout("spout", Spouts.tracked(1));
    builder
        .setBolt("bolt", new ScriptedBolt((task, input) -> received.add("" + input.getValue(0))))
        .shuffleGrouping("spout");
    submit();

    assertThat(received.awaitFirst()).isEqualTo("stamped");
  }

  @Test
  void hookAddedInPrepareSeesOnlyItsOwnTask() throws Exception {
    conf.put(PROBE_KEY, events.id());
    builder.setSpout("spout", Spouts.tracked(1));
    builder
        .setBolt(
            "bolt",
            Bolts.acking()
                .onPrepare(
                    task -> {
                      if (task.index() == 1) {
                        task.context().addTaskHook(new Recorder());
                      }
                    }),
            1)
        .setNumTasks(2)
        .allGrouping("spout");
    submit();

    assertThat(events.awaitSettled(3))
        .containsExactly("bolt hooked", "bolt boltAck [0]", "bolt boltExecute [0]");
  }

  /** Offers a probe of its own to the tasks of its worker, and writes to it too. */
  private static final class SharingHook extends BaseWorkerHook {
    private final Probe<Probe<Call>> workers;
    private transient Probe<Call> calls;

    SharingHook(Probe<Probe<Call>> workers) {
      this.workers = workers;
    }

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      calls = workers.newBeside();
      calls.add(Call.of("start", -1));
      context.setResource("calls", calls.id());
      workers.add(calls);
    }

    @Override
    public void shutdown() {
      calls.add(Call.of("shutdown", -1));
    }
  }

  @Test
  void eachWorkerHasOneHookThatStartsBeforeItsTasksAndSharesResources() throws Exception {
    Probe<Probe<Call>> workers = new Probe<>();
    conf.setNumWorkers(3);
    builder.addWorkerHook(new SharingHook(workers));
    builder.setSpout(
        "spout",
        Spouts.idle()
            .onOpen(
                task ->
                    new Probe<Call>((String) task.context().getResource("calls"))
                        .add(Call.of("open", task.id())))
            .once(
                task ->
                    new Probe<Call>((String) task.context().getResource("calls"))
                        .add(Call.of("run", task.id()))),
        3);
    RunningTopology topology = submit();
    workers.await(3).forEach(calls -> calls.await(3));
    topology.kill(0);

    workers.values().forEach(calls -> calls.await(4));
    assertThat(workers.values())
        .hasSize(3)
        .allSatisfy(
            calls ->
                assertThat(Call.methods(calls))
                    .containsExactly("start", "open", "run", "shutdown"));
  }
}
