package dev.gale.conformance.nimbus;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.storm.Config;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LookupTest extends ConformanceTest {

  @Test
  void runningTopologyIsFoundByEveryLookup() throws Exception {
    Probe<Call> calls = new Probe<>();
    conf.setNumAckers(0);
    conf.put("colour", "green");
    builder.setSpout("spout", Spouts.idle());
    builder
        .setBolt("bolt", Bolts.acking().callsTo(calls), 2)
        .setNumTasks(4)
        .shuffleGrouping("spout");
    RunningTopology topology = submit();
    calls.await(4);
    String id = topology.id();

    assertThat(nimbus().getTopologySummary(id))
        .extracting(
            TopologySummary::get_name,
            TopologySummary::get_status,
            TopologySummary::get_num_workers,
            TopologySummary::get_num_executors,
            TopologySummary::get_num_tasks)
        .containsExactly(topology.name(), "ACTIVE", engine().defaultWorkers(), 3, 5);
    // Storm's listing fails if another test's topology vanishes meanwhile.
    eventually(() -> assertThat(listedIds()).contains(id));
    assertThat(nimbus().getTopologyInfo(id).get_name()).isEqualTo(topology.name());
    assertThat(((Map<?, ?>) JSONValue.parse(nimbus().getTopologyConf(id))).get("colour"))
        .isEqualTo("green");
    assertThat(nimbus().getUserTopology(id).get_bolts()).containsOnlyKeys("bolt");
    assertThat(nimbus().getTopology(id).get_bolts()).containsKeys("bolt", "__acker", "__system");
  }

  private List<String> listedIds() {
    try {
      List<String> ids =
          nimbus().getTopologySummaries().stream().map(TopologySummary::get_id).toList();
      return nimbus().getClusterInfo().get_topologies().stream()
          .map(TopologySummary::get_id)
          .filter(ids::contains)
          .toList();
    } catch (TException | RuntimeException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void unknownTopologyIsNotAlive() {
    assertThat(
            List.<ThrowingCallable>of(
                () -> nimbus().activate("unknown"),
                () -> nimbus().deactivate("unknown"),
                () -> nimbus().killTopology("unknown"),
                () -> nimbus().getTopologySummaryByName("unknown"),
                () -> nimbus().getTopologyInfoByName("unknown"),
                () -> nimbus().getTopologyInfo("unknown-1-1"),
                () -> nimbus().getTopologyConf("unknown-1-1"),
                () -> nimbus().getUserTopology("unknown-1-1")))
        .allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(NotAliveException.class));
  }

  /** Adds up one all-time figure over a component's executors. */
  private static long total(
      TopologyInfo info,
      String component,
      Function<ExecutorStats, Map<String, ? extends Map<?, Long>>> figure) {
    return info.get_executors().stream()
        .filter(
            executor -> executor.get_component_id().equals(component) && executor.is_set_stats())
        .map(executor -> figure.apply(executor.get_stats()).get(":all-time"))
        .filter(Objects::nonNull)
        .flatMap(byStream -> byStream.entrySet().stream())
        .filter(count -> !(count.getKey() instanceof String stream && Utils.isSystemId(stream)))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  @Test
  void infoCountsWhatEachComponentDid() throws Exception {
    builder.setSpout("spout", Spouts.tracked(50));
    builder.setBolt("relay", Bolts.relaying(), 2).shuffleGrouping("spout");
    builder
        .setBolt(
            "sink",
            new ScriptedBolt(
                (task, input) -> {
                  if (input.getInteger(0) < 7) {
                    task.out().fail(input);
                  } else {
                    task.out().ack(input);
                  }
                }),
            3)
        .allGrouping("relay");
    RunningTopology topology = submit();

    eventually(
        () -> {
          TopologyInfo info = topology.info();
          assertThat(total(info, "spout", ExecutorStats::get_emitted)).isEqualTo(50);
          assertThat(total(info, "spout", s -> s.get_specific().get_spout().get_acked()))
              .isEqualTo(43);
          assertThat(total(info, "spout", s -> s.get_specific().get_spout().get_failed()))
              .isEqualTo(7);
          assertThat(total(info, "relay", ExecutorStats::get_emitted)).isEqualTo(50);
          assertThat(total(info, "relay", ExecutorStats::get_transferred)).isEqualTo(150);
          assertThat(total(info, "sink", s -> s.get_specific().get_bolt().get_executed()))
              .isEqualTo(150);
          assertThat(total(info, "sink", s -> s.get_specific().get_bolt().get_acked()))
              .isEqualTo(129);
          assertThat(total(info, "sink", s -> s.get_specific().get_bolt().get_failed()))
              .isEqualTo(21);
        });
  }

  @Test
  void reportedErrorsAreListedAndFailNothing() throws Exception {
    expectErrors();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout(
        "spout",
        Spouts.tracked(1)
            .outcomesTo(outcomes)
            .onOpen(task -> task.out().reportError(new IOException("from open"))));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  task.inBackground(
                          same -> same.out().reportError(new IOException("from a thread")))
                      .join();
                  task.out().ack(input);
                }))
        .shuffleGrouping("spout");
    RunningTopology topology = submit();

    assertThat(outcomes.await(1)).containsExactly("ack 0");
    topology.awaitError("spout", "java.io.IOException: from open", "\tat ");
    topology.awaitError("bolt", "java.io.IOException: from a thread");
  }

  @Test
  void burstOfErrorsIsThrottled() throws Exception {
    expectErrors();
    Probe<String> outcomes = new Probe<>();
    conf.put(Config.TOPOLOGY_ERROR_THROTTLE_INTERVAL_SECS, 600);
    builder.setSpout(
        "spout",
        Spouts.tracked(1)
            .outcomesTo(outcomes)
            .onOpen(
                task ->
                    Spouts.numbers(20)
                        .forEach(n -> task.out().reportError(new IOException("number " + n)))));
    RunningTopology topology = submit();

    outcomes.await(1);
    topology.awaitError("spout", "number 4");
    assertThat(topology.errorsOf("spout")).hasSize(5);
  }
}
