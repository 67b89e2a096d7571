package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@Isolated("It kills the engine's processes")
@Execution(ExecutionMode.SAME_THREAD)
class ProcessLossTest extends ConformanceTest {
  private static final int TUPLES = 6000;

  private LocalClusterEngine cluster() {
    return (LocalClusterEngine) engine();
  }

  /** Like a queue: whenever it opens, it offers all that has not been acked. */
  private static ScriptedSpout replayable(Probe<Integer> acked, Probe<Long> opened) {
    Set<Integer> done = new HashSet<>();
    return new ScriptedSpout()
        .onOpen(
            task -> {
              done.addAll(acked.values());
              opened.add(ProcessHandle.current().pid());
            })
        .times(
            TUPLES,
            (task, n) -> {
              if (n % 2 == task.index() && !done.contains(n)) {
                task.out().emit(new Values(n), n);
              }
            })
        .onAck((task, id) -> acked.add((Integer) id))
        .onFail((task, id) -> task.out().emit(new Values(id), id));
  }

  @Test
  void killedTaskManagerRestartsOnlyItsOwnWorkerAndLosesNothing() throws Exception {
    Probe<Integer> acked = new Probe<>();
    Probe<Integer> stored = new Probe<>();
    Probe<Long> opened = new Probe<>();
    Probe<Long> boltPids = new Probe<>();
    Gate killed = new Gate();
    conf.setMaxSpoutPending(500);
    builder.setSpout("spout", replayable(acked, opened), 2);
    builder.setBolt("relay", Bolts.relaying(), 2).shuffleGrouping("spout");
    builder
        .setBolt(
            "store",
            new ScriptedBolt(
                    (task, input) -> {
                      // Tuples stay in flight until the kill, however fast the machine.
                      if (input.getInteger(0) >= TUPLES / 2) {
                        killed.pass();
                      }
                      stored.add(input.getInteger(0));
                      task.out().ack(input);
                    })
                .onPrepare(task -> boltPids.add(ProcessHandle.current().pid())),
            2)
        .shuffleGrouping("relay");
    RunningTopology topology = submit();
    String id = topology.id();
    acked.await(TUPLES / 8);
    boltPids.await(2);
    assertThat(opened.await(2)).doesNotHaveDuplicates();
    ProcessHandle worker = ProcessHandle.of(opened.awaitFirst()).orElseThrow();
    cluster().killTaskManagerOf(worker.pid());
    Jvm.awaitEnd(worker);
    killed.open();

    eventually(() -> assertThat(new HashSet<>(acked.values()).size()).isEqualTo(TUPLES));
    assertThat(new HashSet<>(stored.values())).hasSize(TUPLES);
    assertThat(opened.values()).hasSize(3);
    assertThat(boltPids.values()).hasSize(3);
    assertThat(topology.id()).isEqualTo(id);
  }

  @Test
  void dozenTopologiesRunAtOnceAndNoneNoticesAKilledServer() throws Exception {
    Probe<String> summaries = new Probe<>();
    Probe<String> opened = new Probe<>();
    Gate serverIsBack = new Gate();
    Probe<String> stillRunning = new Probe<>();
    List<RunningTopology> dozen = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      TopologyBuilder small = new TopologyBuilder();
      small.setSpout(
          "spout",
          Spouts.summarizing(100, summaries)
              .onOpen(task -> opened.add(task.context().getStormId()))
              .after(serverIsBack, task -> stillRunning.add(task.context().getStormId())));
      small.setBolt("bolt", Bolts.acking(), 2).shuffleGrouping("spout");
      conf.setNumWorkers(1 + i % 2);
      dozen.add(submit(freshName(), small.createTopology(), null));
    }
    assertThat(summaries.await(12)).containsOnly("100 acked");
    dozen.get(0).deactivate();

    cluster().kill("server");

    assertThat(dozen.get(0).status()).isEqualTo("INACTIVE");
    dozen.get(0).activate();
    serverIsBack.open();
    List<String> ids = new ArrayList<>();
    for (RunningTopology topology : dozen) {
      ids.add(topology.id());
    }
    assertThat(stillRunning.await(12)).containsExactlyInAnyOrderElementsOf(ids);
    assertThat(opened.values()).containsExactlyInAnyOrderElementsOf(ids);
  }
}
