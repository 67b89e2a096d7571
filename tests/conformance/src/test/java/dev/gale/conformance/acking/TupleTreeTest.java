package dev.gale.conformance.acking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.ReportedFailedException;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class TupleTreeTest extends ConformanceTest {
  private final Probe<String> outcomes = new Probe<>();
  private final Probe<Delivery> deliveries = new Probe<>();

  /** Emits one child anchored to each two inputs. */
  private static ScriptedBolt joiningPairs() {
    List<Tuple> pair = new ArrayList<>();
    return new ScriptedBolt(
        (task, input) -> {
          pair.add(input);
          if (pair.size() == 2) {
            task.out().emit(pair, new Values(0));
            pair.forEach(task.out()::ack);
            pair.clear();
          }
        });
  }

  private void assertAckedOnlyOnRelease(int held, Gate release, List<String> acks)
      throws Exception {
    deliveries.awaitSettled(held);
    assertThat(outcomes.values()).isEmpty();
    release.open();
    assertThat(outcomes.awaitSettled(acks.size())).containsExactlyInAnyOrderElementsOf(acks);
  }

  @Test
  void rootIsAckedOnlyWhenItsLastLeafIs() throws Exception {
    Gate release = new Gate();
    builder.setSpout("spout", Spouts.tracked(20).outcomesTo(outcomes));
    builder.setBolt("relay", Bolts.relaying(), 2).allGrouping("spout");
    builder.setBolt("quick", Bolts.acking(), 2).allGrouping("relay");
    builder.setBolt("slow", Bolts.holding(deliveries, release), 2).noneGrouping("relay");
    submit();

    assertAckedOnlyOnRelease(40, release, Spouts.acks(20));
  }

  @Test
  void rootWaitsForAParentWhoseChildrenAreDone() throws Exception {
    Gate release = new Gate();
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder
        .setBolt(
            "parent",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().emit(input, new Values(1));
                  task.out().emit(input, new Values(2));
                  release.pass();
                  task.out().ack(input);
                }))
        .shuffleGrouping("spout");
    builder.setBolt("child", Bolts.recording(deliveries)).shuffleGrouping("parent");
    submit();

    assertAckedOnlyOnRelease(2, release, Spouts.acks(1));
  }

  @Test
  void childAnchoredToBothSidesOfADiamondHoldsTheRoot() throws Exception {
    Gate release = new Gate();
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder.setBolt("left", Bolts.relaying()).shuffleGrouping("spout");
    builder.setBolt("right", Bolts.relaying()).shuffleGrouping("spout");
    builder.setBolt("join", joiningPairs()).shuffleGrouping("left").shuffleGrouping("right");
    builder.setBolt("sink", Bolts.holding(deliveries, release)).shuffleGrouping("join");
    submit();

    assertAckedOnlyOnRelease(1, release, Spouts.acks(1));
  }

  @Test
  void childOfTwoSpoutsHoldsBothRootsThroughLaterStages() throws Exception {
    Gate release = new Gate();
    builder.setSpout("first", Spouts.tracked(5).outcomesTo(outcomes));
    builder.setSpout("second", Spouts.tracked(5).outcomesTo(outcomes));
    builder
        .setBolt("join", joiningPairs(), 5)
        .fieldsGrouping("first", new Fields("n"))
        .fieldsGrouping("second", new Fields("n"));
    builder.setBolt("relay", Bolts.relaying()).shuffleGrouping("join");
    builder.setBolt("sink", Bolts.holding(deliveries, release), 2).allGrouping("relay");
    submit();

    assertAckedOnlyOnRelease(
        10, release, Stream.concat(Spouts.acks(5).stream(), Spouts.acks(5).stream()).toList());
  }

  @Test
  void failingAChildOfTwoSpoutsFailsBothRoots() throws Exception {
    builder.setSpout("first", Spouts.tracked(1).outcomesTo(outcomes));
    builder.setSpout("second", Spouts.tracked(1).outcomesTo(outcomes));
    builder.setBolt("join", joiningPairs()).shuffleGrouping("first").shuffleGrouping("second");
    builder.setBolt("sink", Bolts.failing()).shuffleGrouping("join");
    submit();

    assertThat(outcomes.awaitSettled(2)).containsExactly("fail 0", "fail 0");
  }

  @Test
  void fateOfAnUnanchoredChildDoesNotTouchTheRoot() throws Exception {
    builder.setSpout("spout", Spouts.tracked(5).outcomesTo(outcomes));
    builder
        .setBolt(
            "parent",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().emit(input.getValues());
                  task.out().ack(input);
                }))
        .shuffleGrouping("spout");
    builder.setBolt("failing", Bolts.failing()).shuffleGrouping("parent");
    builder.setBolt("dropping", Bolts.dropping()).shuffleGrouping("parent");
    submit();

    assertThat(outcomes.awaitSettled(5)).containsExactlyInAnyOrderElementsOf(Spouts.acks(5));
  }

  @Test
  void failReachesTheSpoutOnceWithoutWaitingForSiblingsWhichStillRun() throws Exception {
    Gate release = new Gate();
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes));
    builder.setBolt("failing", Bolts.failing(), 2).allGrouping("spout");
    builder.setBolt("sibling", Bolts.holding(deliveries, release)).shuffleGrouping("spout");
    submit();

    outcomes.await(1);
    deliveries.await(1);
    release.open();
    assertThat(outcomes.awaitSettled(1)).containsExactly("fail 0");
  }

  @Test
  void secondAckAndLateFailOfAFinishedTreeAreIgnored() throws Exception {
    Gate finished = new Gate();
    Probe<String> steps = new Probe<>();
    builder.setSpout(
        "spout", Spouts.tracked(1).outcomesTo(outcomes).onAck((task, id) -> finished.open()));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().ack(input);
                  finished.pass();
                  task.out().ack(input);
                  task.out().fail(input);
                  steps.add("no error");
                }))
        .shuffleGrouping("spout");
    submit();

    steps.awaitSettled(1);
    assertThat(outcomes.values()).containsExactly("ack 0");
  }

  @Test
  void childAnchoredAfterTheAckIsStillDelivered() throws Exception {
    Gate finished = new Gate();
    builder.setSpout(
        "spout", Spouts.tracked(1).outcomesTo(outcomes).onAck((task, id) -> finished.open()));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  task.out().ack(input);
                  finished.pass();
                  task.out().emit(input, new Values(7));
                }))
        .shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.recording(deliveries)).shuffleGrouping("bolt");
    submit();

    assertThat(deliveries.awaitSettled(1)).extracting(Delivery::number).containsExactly(7);
    assertThat(outcomes.values()).containsExactly("ack 0");
  }

  private static final class Picky extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      switch (input.getInteger(0)) {
        case 1 -> throw new FailedException("quietly");
        case 2 -> throw new ReportedFailedException("loudly");
        default -> {}
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  @Test
  void failedExceptionInABasicBoltFailsOnlyThatTuple() throws Exception {
    expectErrors();
    builder.setSpout("spout", Spouts.tracked(4).outcomesTo(outcomes));
    builder.setBolt("picky", new Picky()).shuffleGrouping("spout");
    RunningTopology topology = submit();

    assertThat(outcomes.await(4)).containsExactlyInAnyOrder("ack 0", "fail 1", "fail 2", "ack 3");
    topology.awaitError("picky", "loudly");
    assertThat(topology.errorsOf("picky")).hasSize(1);
  }
}
