package dev.gale.conformance.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class StreamTest extends ConformanceTest {

  @Test
  void namedStreamsKeepTheirSchemasAndReachOnlyTheirSubscribers() throws Exception {
    Probe<Delivery> deliveries = new Probe<>();
    conf.setNumAckers(1);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .stream("pairs", "left", "right").stream("empty")
                .once(
                    task -> {
                      task.out().emit(new Values(1));
                      task.out().emit("pairs", new Values("l", "r"));
                      task.out().emit("empty", new Values());
                    }));
    builder
        .setBolt("both", Bolts.recording(deliveries))
        .shuffleGrouping("spout")
        .shuffleGrouping("spout", "pairs");
    builder.setBolt("one", Bolts.recording(deliveries)).shuffleGrouping("spout", "empty");
    submit();

    assertThat(deliveries.awaitSettled(3))
        .extracting(
            Delivery::component,
            Delivery::sourceTask,
            Delivery::stream,
            Delivery::fields,
            Delivery::values)
        .containsExactlyInAnyOrder(
            tuple("both", 4, "default", List.of("n"), List.of(1)),
            tuple("both", 4, "pairs", List.of("left", "right"), List.of("l", "r")),
            tuple("one", 4, "empty", List.of(), List.of()));
  }

  @Test
  void eachInputOfABoltHasItsOwnGrouping() throws Exception {
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout("data", Spouts.untracked(3));
    builder.setSpout("rules", Spouts.untracked(1));
    builder.setSpout("totals", Spouts.untracked(2));
    builder
        .setBolt("join", Bolts.recording(deliveries), 3)
        .fieldsGrouping("data", new Fields("n"))
        .allGrouping("rules")
        .globalGrouping("totals");
    submit();

    assertThat(deliveries.awaitSettled(8))
        .extracting(d -> d.source() + d.number() + " at " + d.index())
        .containsExactlyInAnyOrder(
            "data0 at 1",
            "data1 at 2",
            "data2 at 0",
            "rules0 at 0",
            "rules0 at 1",
            "rules0 at 2",
            "totals0 at 0",
            "totals1 at 0");
  }

  @Test
  void orderHoldsAcrossStreamsAndGroupings() throws Exception {
    Probe<String> verdicts = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .stream("other", "n", "extra")
                .directStream("direct", "n")
                .times(
                    20_000,
                    (task, n) -> {
                      if (n % 7 == 0) {
                        for (int target : task.context().getComponentTasks("sink")) {
                          task.out().emitDirect(target, "direct", new Values(n));
                        }
                      } else if (n % 3 == 0) {
                        task.out().emit("other", new Values(n, "x"), n);
                      } else {
                        task.out().emit(new Values(n));
                      }
                    }));
    builder
        .setBolt("sink", Bolts.expectingSequence(20_000, verdicts), 3)
        .allGrouping("spout")
        .allGrouping("spout", "other")
        .directGrouping("spout", "direct");
    submit();

    assertThat(verdicts.await(3)).containsOnly("all in order");
  }

  @Test
  void orderHoldsWhenEmitsAlternateBetweenThreads() throws Exception {
    Probe<String> verdicts = new Probe<>();
    builder.setSpout("spout", Spouts.untracked(200));
    builder
        .setBolt(
            "alternating",
            new ScriptedBolt(
                    (task, input) -> {
                      int first = 3 * input.getInteger(0);
                      task.out().emit(new Values(first));
                      task.inBackground(same -> same.out().emit("other", new Values(first + 1)))
                          .join();
                      task.out().emit(new Values(first + 2));
                    })
                .stream("other", "n"))
        .globalGrouping("spout");
    builder
        .setBolt("sink", Bolts.expectingSequence(600, verdicts), 3)
        .allGrouping("alternating")
        .allGrouping("alternating", "other");
    submit();

    assertThat(verdicts.await(3)).containsOnly("all in order");
  }
}
