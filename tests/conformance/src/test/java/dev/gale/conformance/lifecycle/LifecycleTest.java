package dev.gale.conformance.lifecycle;

import static dev.gale.conformance.kit.Waiting.eventually;
import static dev.gale.conformance.kit.Waiting.settle;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.junit.jupiter.api.Test;

class LifecycleTest extends ConformanceTest {
  private final Probe<Call> spoutCalls = new Probe<>();
  private final Probe<Call> boltCalls = new Probe<>();

  @Test
  void eachComponentRunsInOrderOnAThreadOfItsOwn() throws Exception {
    builder.setSpout("spout", Spouts.tracked(2).callsTo(spoutCalls));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                    (task, input) -> {
                      if (input.getInteger(0) == 0) {
                        task.out().ack(input);
                      } else {
                        task.out().fail(input);
                      }
                    })
                .callsTo(boltCalls))
        .shuffleGrouping("spout");
    RunningTopology topology = submit();
    Call.await(spoutCalls, "ack");
    Call.await(spoutCalls, "fail");
    topology.deactivate();
    Call.await(spoutCalls, "deactivate");

    assertThat(Call.methods(spoutCalls)).startsWith("open", "activate", "nextTuple");
    assertThat(Call.methods(boltCalls)).containsExactly("prepare", "execute", "execute");
    String spoutThread = spoutCalls.awaitFirst().thread();
    String boltThread = boltCalls.awaitFirst().thread();
    assertThat(spoutCalls.values()).extracting(Call::thread).containsOnly(spoutThread);
    assertThat(boltCalls.values()).extracting(Call::thread).containsOnly(boltThread);
    assertThat(spoutThread).isNotEqualTo(boltThread);
  }

  @Test
  void inactiveSubmitOpensNothingUntilActivated() throws Exception {
    builder.setSpout("spout", Spouts.untracked(1).callsTo(spoutCalls));
    builder.setBolt("bolt", Bolts.acking().callsTo(boltCalls)).shuffleGrouping("spout");
    RunningTopology topology =
        submit(
            freshName(),
            builder.createTopology(),
            new SubmitOptions(TopologyInitialStatus.INACTIVE));

    Thread.sleep(4000);
    assertThat(topology.status()).isEqualTo("INACTIVE");
    assertThat(spoutCalls.values()).isEmpty();
    assertThat(boltCalls.values()).isEmpty();

    topology.activate();
    Call.await(spoutCalls, "open", "activate", "nextTuple");
    Call.await(boltCalls, "prepare", "execute");
    assertThat(topology.status()).isEqualTo("ACTIVE");
  }

  @Test
  void deactivatedSpoutGetsAcksButNoNextTupleUntilActivated() throws Exception {
    Gate release = new Gate();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(1).callsTo(spoutCalls));
    builder.setBolt("bolt", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    RunningTopology topology = submit();
    deliveries.await(1);

    topology.deactivate();
    Call.await(spoutCalls, "deactivate");
    assertThat(topology.status()).isEqualTo("INACTIVE");
    release.open();
    Call.await(spoutCalls, "ack");
    settle();
    topology.activate();

    spoutCalls.await(7);
    assertThat(Call.methods(spoutCalls))
        .containsExactly(
            "open", "activate", "nextTuple", "deactivate", "ack", "activate", "nextTuple");
  }

  @Test
  void killDeactivatesThenWaitsThenClosesEveryTaskOnce() throws Exception {
    Gate release = new Gate();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(1).callsTo(spoutCalls));
    builder.setBolt("holder", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    builder.setBolt("bolt", Bolts.acking().callsTo(boltCalls), 2).setNumTasks(3);
    RunningTopology topology = submit();
    deliveries.await(1);
    boltCalls.await(3);

    topology.kill(10);
    Call.await(spoutCalls, "deactivate");
    assertThat(topology.status()).isEqualTo("KILLED");
    release.open();

    Call.await(spoutCalls, "close");
    boltCalls.await(6);
    eventually(() -> assertThat(topology.isListed()).isFalse());
    assertThat(Call.methods(spoutCalls))
        .containsExactly("open", "activate", "nextTuple", "deactivate", "ack", "close");
    assertThat(
            boltCalls.values().stream()
                .collect(groupingBy(Call::task, mapping(Call::method, toList()))))
        .hasSize(3)
        .allSatisfy((task, methods) -> assertThat(methods).containsExactly("prepare", "cleanup"));
  }

  @Test
  void killCleansUpABoltThatIgnoresInterrupts() throws Exception {
    Gate cleanedUp = new Gate();
    builder.setSpout("spout", Spouts.untracked(1));
    builder
        .setBolt(
            "stubborn",
            new ScriptedBolt(
                    (task, input) -> {
                      boolean interrupted = false;
                      while (!cleanedUp.isOpen()) {
                        LockSupport.parkNanos(10_000_000);
                        interrupted |= Thread.interrupted();
                      }
                      if (interrupted) {
                        throw new InterruptedException();
                      }
                    })
                .callsTo(boltCalls))
        .shuffleGrouping("spout");
    RunningTopology topology = submit();
    Call.await(boltCalls, "execute");

    topology.kill(0);
    try {
      Call.await(boltCalls, "cleanup");
    } finally {
      cleanedUp.open();
    }
    List<Call> calls = boltCalls.values();
    assertThat(calls.get(2).thread()).isNotEqualTo(calls.get(1).thread());
  }
}
