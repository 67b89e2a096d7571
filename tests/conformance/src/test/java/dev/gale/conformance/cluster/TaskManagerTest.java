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
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the TaskManagers of {@code gale cluster} owe the topologies that share them. */
@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
class TaskManagerTest extends ConformanceTest {

  @Test
  void stuckAndUntidyTopologyCanBeKilledAndLeavesNothingBehind() throws Exception {
    Probe<Long> stuck = new Probe<>();
    Probe<String> hooks = new Probe<>();
    Probe<String> neighbour = new Probe<>();
    Gate isKilled = new Gate();
    builder.setSpout(
        "spout",
        Spouts.idle()
            .onOpen(task -> neighbour.add("open"))
            .outcomesTo(neighbour)
            .after(isKilled, task -> task.out().emit(new Values(0), 0)));
    builder.setBolt("bolt", Bolts.acking(), 2).shuffleGrouping("spout");
    submit();
    conf.setNumWorkers(1);
    RunningTopology untidy = submit(freshName(), Untidy.topology(stuck, hooks), null);
    ProcessHandle worker = ProcessHandle.of(stuck.await(2).get(0)).orElseThrow();
    ProcessHandle child = worker.children().findFirst().orElseThrow();

    untidy.kill(0);
    isKilled.open();

    assertThat(neighbour.await(2)).containsExactly("open", "ack 0");
    assertThat(hooks.await(1)).containsExactly("ran");
    Jvm.awaitEnd(worker);
    Jvm.awaitEnd(child);
  }

  @Test
  void logsShowWhatATopologyPrints() throws Exception {
    builder.setSpout(
        "spout", Spouts.idle().onOpen(task -> System.out.println("Hello from a spout")));
    String name = submit().name();

    eventually(
        () ->
            assertThat(((LocalClusterEngine) engine()).gale().succeed("logs", name))
                .containsOnlyOnce("Hello from a spout"));
  }
}
