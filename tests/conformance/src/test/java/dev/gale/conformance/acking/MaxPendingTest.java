package dev.gale.conformance.acking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class MaxPendingTest extends ConformanceTest {
  private final Probe<Delivery> deliveries = new Probe<>();
  private final Gate release = new Gate();

  private void assertStopsAtThenReaches(int pending, int total) throws Exception {
    builder.setBolt("sink", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    submit();

    assertThat(deliveries.awaitSettled(pending)).hasSize(pending);
    release.open();
    assertThat(deliveries.await(total)).hasSize(total);
  }

  @Test
  void spoutStopsAtTheLimitAndGoesOnAsAcksArrive() throws Exception {
    conf.setMaxSpoutPending(5);
    builder.setSpout("spout", Spouts.tracked(30));

    assertStopsAtThenReaches(5, 30);
  }

  @Test
  void componentsOwnLimitBeatsTheTopologys() throws Exception {
    conf.setMaxSpoutPending(5);
    builder.setSpout("spout", Spouts.tracked(30)).setMaxSpoutPending(2);

    assertStopsAtThenReaches(2, 30);
  }

  @Test
  void oneTaskMayUseTheAllowanceOfItsWholeExecutor() throws Exception {
    conf.setMaxSpoutPending(4);
    ScriptedSpout onlyFirstEmits =
        new ScriptedSpout()
            .times(
                30,
                (task, n) -> {
                  if (task.index() == 0) {
                    task.out().emit(new Values(n), n);
                  }
                });
    builder.setSpout("spout", onlyFirstEmits, 1).setNumTasks(3);

    assertStopsAtThenReaches(12, 30);
  }

  @Test
  void oneCallMayOvershootTheLimit() throws Exception {
    conf.setMaxSpoutPending(4);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .times(
                5,
                (task, call) -> Spouts.numbers(3).forEach(n -> task.out().emit(new Values(n), n))));

    assertStopsAtThenReaches(6, 15);
  }

  @Test
  void withoutALimitEverythingMayBePending() throws Exception {
    builder.setSpout("spout", Spouts.tracked(3000));

    assertStopsAtThenReaches(3000, 3000);
  }
}
