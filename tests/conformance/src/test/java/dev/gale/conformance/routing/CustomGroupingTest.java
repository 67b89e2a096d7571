package dev.gale.conformance.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;
import org.junit.jupiter.api.Test;

class CustomGroupingTest extends ConformanceTest {

  /** Sends the number n to the first n tasks. */
  private static class FirstTasks implements CustomStreamGrouping {
    final Probe<String> events;
    private List<Integer> targets;

    FirstTasks(Probe<String> events) {
      this.events = events;
    }

    @Override
    public void prepare(
        WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
      this.targets = targets;
      events.add(
          "prepare %s/%s %s %s"
              .formatted(
                  stream.get_componentId(),
                  stream.get_streamId(),
                  context.getComponentOutputFields(stream).toList(),
                  targets));
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      events.add("choose " + sender + " " + values);
      return targets.subList(0, (Integer) values.get(0));
    }
  }

  private static final class LoadAware extends FirstTasks implements LoadAwareCustomStreamGrouping {
    LoadAware(Probe<String> events) {
      super(events);
    }

    @Override
    public void refreshLoad(LoadMapping load) {
      events.add("refreshLoad");
    }
  }

  @Test
  void customGroupingMayChooseNoTaskOrMany() throws Exception {
    Probe<String> events = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    conf.setNumAckers(1);
    builder.setSpout("spout", Spouts.tracked(4).outcomesTo(outcomes));
    builder
        .setBolt("sink", Bolts.recording(deliveries), 3)
        .customGrouping("spout", new FirstTasks(events));
    submit();

    assertThat(outcomes.await(4)).containsExactlyInAnyOrderElementsOf(Spouts.acks(4));
    assertThat(deliveries.values())
        .extracting(Delivery::number, Delivery::task)
        .containsExactlyInAnyOrder(
            tuple(1, 2), tuple(2, 2), tuple(2, 3), tuple(3, 2), tuple(3, 3), tuple(3, 4));
    assertThat(events.values())
        .containsExactly(
            "prepare spout/default [n] [2, 3, 4]",
            "choose 5 [0]",
            "choose 5 [1]",
            "choose 5 [2]",
            "choose 5 [3]");
  }

  @Test
  void tasksOfOneExecutorShareAGrouping() throws Exception {
    Probe<String> events = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(1).outcomesTo(outcomes), 2).setNumTasks(6);
    builder.setBolt("sink", Bolts.acking()).customGrouping("spout", new FirstTasks(events));
    submit();

    outcomes.await(6);
    assertThat(events.values()).filteredOn(event -> event.startsWith("prepare")).hasSize(2);
  }

  @Test
  void loadAwareGroupingIsToldTheLoadAgainAndAgain() throws Exception {
    Probe<String> events = new Probe<>();
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("sink", Bolts.acking()).customGrouping("spout", new LoadAware(events));
    submit();

    assertThat(events.await(3).subList(1, 3)).containsExactly("refreshLoad", "refreshLoad");
  }
}
