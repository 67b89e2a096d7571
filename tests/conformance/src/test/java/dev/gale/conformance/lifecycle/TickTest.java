package dev.gale.conformance.lifecycle;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.time.Duration;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;

class TickTest extends ConformanceTest {
  private final Probe<Delivery> ticks = new Probe<>();

  private void awaitTicks(String component, int index, int count) {
    eventually(
        () ->
            assertThat(ticks.values())
                .filteredOn(d -> d.component().equals(component) && d.index() == index)
                .hasSizeGreaterThanOrEqualTo(count));
  }

  @Test
  void topologyWideTicksReachEveryTaskOfEveryIdleBolt() throws Exception {
    conf.put(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("first", Bolts.recording(ticks), 1).setNumTasks(2).shuffleGrouping("spout");
    builder.setBolt("second", Bolts.recording(ticks)).shuffleGrouping("first");
    submit();

    awaitTicks("first", 0, 2);
    awaitTicks("first", 1, 2);
    awaitTicks("second", 0, 2);
    assertThat(ticks.values())
        .extracting(
            Delivery::source,
            Delivery::sourceTask,
            Delivery::stream,
            Delivery::fields,
            Delivery::values)
        .containsOnly(tuple("__system", -1, "__tick", List.of("rate_secs"), List.of(1)));
  }

  @Test
  void eachComponentTicksAtItsOwnRateOrNotAtAll() throws Exception {
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt(
        "quick", Bolts.recording(ticks).setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1));
    builder
        .setBolt("slow", Bolts.recording(ticks))
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 2);
    builder.setBolt("never", Bolts.recording(ticks));
    submit();

    awaitTicks("quick", 0, 1);
    awaitTicks("slow", 0, 1);
    assertThat(ticks.values())
        .extracting(Delivery::component, Delivery::number)
        .containsOnly(tuple("quick", 1), tuple("slow", 2));
  }

  @Test
  void noTickComesBeforeItsPeriodHasPassed() throws Exception {
    Probe<Long> times = new Probe<>();
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt(
        "bolt",
        new ScriptedBolt((task, input) -> times.add(System.nanoTime()))
            .onPrepare(task -> times.add(System.nanoTime()))
            .setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1));
    submit();

    List<Long> all = times.await(4);
    for (int tick = 1; tick <= 3; tick++) {
      assertThat(Duration.ofNanos(all.get(tick) - all.get(0)))
          .isGreaterThan(Duration.ofMillis(tick * 1000L - 100));
    }
  }

  @Test
  void boltThatIsNeverIdleStillGetsTicks() throws Exception {
    Probe<Boolean> ticked = new Probe<>();
    conf.setMaxSpoutPending(100);
    builder.setSpout("spout", Spouts.tracked(Integer.MAX_VALUE));
    builder
        .setBolt(
            "busy",
            new ScriptedBolt(
                    (task, input) -> {
                      if (TupleUtils.isTick(input)) {
                        ticked.add(true);
                      }
                      Thread.sleep(2);
                      task.out().ack(input);
                    })
                .setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1))
        .shuffleGrouping("spout");
    submit();

    assertThat(ticked.await(3)).hasSizeGreaterThanOrEqualTo(3);
  }

  @Test
  void boltWithoutInputsLivesOnTicksAlsoWhileDeactivated() throws Exception {
    Probe<Call> spoutCalls = new Probe<>();
    builder.setSpout("spout", Spouts.idle().callsTo(spoutCalls));
    builder.setBolt("clock", Bolts.relaying().setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1));
    builder.setBolt("sink", Bolts.recording(ticks)).shuffleGrouping("clock");
    RunningTopology topology = submit();
    ticks.await(1);
    Call.await(spoutCalls, "activate");

    topology.deactivate();
    Call.await(spoutCalls, "deactivate");

    assertThat(ticks.await(ticks.size() + 2)).extracting(Delivery::source).containsOnly("clock");
  }
}
