package dev.gale.conformance.beyondstorm;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.grouping.JitterAwareStreamGrouping;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.DetachedTuple;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Storm 3 has added. The Storm that this suite runs on is older. */
@Tag(Engine.NOT_ON_STORM)
class StormThreeTest extends ConformanceTest {
  private static final class Window extends BaseWindowedBolt {
    @Override
    public void execute(TupleWindow window) {}
  }

  @Test
  void aLateTupleReachesEveryWorkerDetached() throws Exception {
    Probe<String> late = new Probe<>();
    conf.setNumWorkers(2);
    conf.put("gale.storm.version", "3.0.0");
    builder.setSpout(
        "spout",
        Spouts.idle()
            .fields("n", "time")
            .once(task -> task.out().emit(new Values(0, 4500L)))
            .forever(
                (task, n) -> {
                  task.out().emit(new Values(7, 100L)); // Late from the first watermark on.
                  Utils.sleep(50);
                }));
    builder
        .setBolt(
            "window",
            new Window()
                .withTumblingWindow(BaseWindowedBolt.Duration.seconds(1))
                .withTimestampField("time")
                .withLateTupleStream("late"))
        .globalGrouping("spout");
    builder
        .setBolt(
            "rescue",
            new ScriptedBolt(
                (task, input) -> {
                  DetachedTuple tuple = (DetachedTuple) input.getValue(0);
                  Tuple copy = Utils.javaDeserialize(Utils.javaSerialize(tuple), Tuple.class);
                  late.add(
                      "%d: %s %s %d"
                          .formatted(
                              task.index(),
                              copy.equals(tuple),
                              copy.getSourceComponent(),
                              copy.getIntegerByField("n")));
                }),
            2)
        .allGrouping("window", "late");
    submit();

    eventually(() -> assertThat(late.values()).containsOnly("0: true spout 7", "1: true spout 7"));
  }

  @Test
  void theJitterAwareGroupingSharesTuplesOut() throws Exception {
    Probe<Integer> tasks = new Probe<>();
    conf.setNumWorkers(1);
    builder.setSpout("spout", Spouts.tracked(200));
    builder
        .setBolt(
            "sink",
            new ScriptedBolt(
                (task, input) -> {
                  tasks.add(task.index());
                  task.out().ack(input);
                }),
            2)
        .customGrouping("spout", new JitterAwareStreamGrouping());
    submit();

    assertThat(tasks.await(200)).containsOnly(0, 1);
  }
}
