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
import org.junit.jupiter.api.parallel.Isolated;

/** What a local cluster's TaskManagers owe the topologies that share them. */
@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@Isolated("Its full collections would stall other topologies")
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
    // The JDK's thread that waits for children keeps its creator's classes until it has been idle
    // for a minute. So the neighbour creates it, in each TaskManager.
    Probe<Integer> exits = new Probe<>();
    builder
        .setBolt(
            "bolt",
            Bolts.acking()
                .onPrepare(task -> exits.add(new ProcessBuilder("true").start().waitFor())),
            2)
        .shuffleGrouping("spout");
    submit();
    exits.await(2);
    conf.setNumWorkers(1);
    RunningTopology untidy = submit(freshName(), Untidy.topology(stuck, hooks), null);
    Jvm taskManager = new Jvm(stuck.await(2).get(0));
    assertThat(taskManager.liveObjects()).contains(Untidy.class.getName());
    long children = taskManager.children();

    untidy.kill(0);
    isKilled.open();

    assertThat(neighbour.await(2)).containsExactly("open", "ack 0");
    assertThat(hooks.await(1)).containsExactly("ran");
    eventually(() -> assertThat(taskManager.children()).isLessThan(children));
    eventually(
        () ->
            assertThat(taskManager.liveObjects().contains(Untidy.class.getName()))
                .as("its classes are in memory")
                .isFalse());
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
