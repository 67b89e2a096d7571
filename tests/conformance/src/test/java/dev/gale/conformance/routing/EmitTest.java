package dev.gale.conformance.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class EmitTest extends ConformanceTest {

  private static String outcomeOf(Runnable emit) {
    try {
      emit.run();
      return "returned";
    } catch (RuntimeException e) {
      return e.getClass().getSimpleName();
    }
  }

  @Test
  void emitReturnsTheTasksThatReceiveTheTuple() throws Exception {
    Probe<List<Integer>> fromSpout = new Probe<>();
    Probe<List<Integer>> fromBolt = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .times(
                20, (task, n) -> fromSpout.add(new ArrayList<>(task.out().emit(new Values(n))))));
    builder
        .setBolt(
            "relay",
            new ScriptedBolt(
                (task, input) -> {
                  deliveries.add(Delivery.of(task, input));
                  fromBolt.add(new ArrayList<>(task.out().emit(input.getValues())));
                }))
        .globalGrouping("spout");
    for (String source : List.of("spout", "relay")) {
      builder.setBolt(source + "-all", Bolts.recording(deliveries), 2).allGrouping(source);
      builder.setBolt(source + "-any", Bolts.recording(deliveries), 3).noneGrouping(source);
    }
    submit();

    Map<String, List<Integer>> receivers =
        deliveries.await(20 * 7).stream()
            .collect(groupingBy(d -> d.source() + d.number(), mapping(Delivery::task, toList())));
    List<List<Integer>> spoutResults = fromSpout.await(20);
    List<List<Integer>> boltResults = fromBolt.await(20);
    for (int n = 0; n < 20; n++) {
      assertThat(spoutResults.get(n))
          .containsExactlyInAnyOrderElementsOf(receivers.get("spout" + n));
      assertThat(boltResults.get(n))
          .containsExactlyInAnyOrderElementsOf(receivers.get("relay" + n));
    }
  }

  @Test
  void listThatEmitReturnedIsNotChangedByLaterEmits() throws Exception {
    Probe<List<List<Integer>>> results = new Probe<>();
    conf.setNumAckers(1);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .once(
                task -> {
                  List<Integer> first = task.out().emit(new Values(1));
                  List<Integer> second = task.out().emit(new Values(2));
                  results.add(List.of(List.copyOf(first), List.copyOf(second)));
                }));
    builder.setBolt("sink", Bolts.acking(), 2).fieldsGrouping("spout", new Fields("n"));
    submit();

    assertThat(results.awaitFirst()).containsExactly(List.of(2), List.of(3));
  }

  @Test
  void directEmitsReachOnlyTheChosenTask() throws Exception {
    Probe<Delivery> deliveries = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .directStream("direct", "n")
            .outcomesTo(outcomes)
            .times(
                12,
                (task, n) -> {
                  int target = task.context().getComponentTasks("relay").get(n % 3);
                  task.out().emitDirect(target, "direct", new Values(n), n);
                }));
    builder
        .setBolt(
            "relay",
            new ScriptedBolt(
                    (task, input) -> {
                      int n = input.getInteger(0);
                      int target = task.context().getComponentTasks("sink").get(n % 4);
                      task.out().emitDirect(target, "direct", input, new Values(n, task.index()));
                      task.out().ack(input);
                    })
                .directStream("direct", "n", "via"),
            3)
        .directGrouping("spout", "direct");
    builder
        .setBolt("sink", Bolts.recording(deliveries), 2)
        .setNumTasks(4)
        .directGrouping("relay", "direct");
    submit();

    assertThat(outcomes.await(12)).containsExactlyInAnyOrderElementsOf(Spouts.acks(12));
    assertThat(deliveries.values())
        .hasSize(12)
        .allSatisfy(
            d -> {
              assertThat(d.values().get(1)).isEqualTo(d.number() % 3);
              assertThat(d.index()).isEqualTo(d.number() % 4);
            });
  }

  @Test
  void wrongEmitsThrowOrAreDroppedAndTheSpoutCarriesOn() throws Exception {
    Probe<String> results = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .directStream("direct", "n")
            .once(
                task -> {
                  SpoutOutputCollector out = task.out();
                  int plain = task.context().getComponentTasks("plain").get(0);
                  Values wrong = new Values(-1);
                  results.add("undeclared " + outcomeOf(() -> out.emit("undeclared", wrong)));
                  results.add("plain to direct " + outcomeOf(() -> out.emit("direct", wrong)));
                  results.add("direct to plain " + outcomeOf(() -> out.emitDirect(plain, wrong)));
                  results.add(
                      "to stranger " + outcomeOf(() -> out.emitDirect(plain, "direct", wrong)));
                  out.emit(new Values(1));
                }));
    assertWrongEmits("spout", results, deliveries);
  }

  @Test
  void wrongEmitsThrowOrAreDroppedAndTheBoltCarriesOn() throws Exception {
    Probe<String> results = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout("spout", Spouts.untracked(1));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                    (task, input) -> {
                      OutputCollector out = task.out();
                      int plain = task.context().getComponentTasks("plain").get(0);
                      Values wrong = new Values(-1);
                      results.add("undeclared " + outcomeOf(() -> out.emit("undeclared", wrong)));
                      results.add("plain to direct " + outcomeOf(() -> out.emit("direct", wrong)));
                      results.add(
                          "direct to plain " + outcomeOf(() -> out.emitDirect(plain, wrong)));
                      results.add(
                          "to stranger " + outcomeOf(() -> out.emitDirect(plain, "direct", wrong)));
                      out.emit(new Values(1));
                    })
                .directStream("direct", "n"))
        .globalGrouping("spout");
    assertWrongEmits("bolt", results, deliveries);
  }

  private void assertWrongEmits(String sender, Probe<String> results, Probe<Delivery> deliveries)
      throws Exception {
    builder.setBolt("plain", Bolts.recording(deliveries)).globalGrouping(sender);
    builder.setBolt("direct", Bolts.recording(deliveries)).directGrouping(sender, "direct");
    submit();

    assertThat(deliveries.awaitSettled(1)).extracting(Delivery::number).containsExactly(1);
    assertThat(results.values())
        .containsExactly(
            "undeclared IllegalArgumentException",
            "plain to direct IllegalArgumentException",
            "direct to plain IllegalArgumentException",
            "to stranger returned");
  }
}
