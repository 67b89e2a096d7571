package dev.gale.conformance.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TaskLayoutTest extends ConformanceTest {

  private Map<Integer, String> taskNumbering() throws Exception {
    Probe<Map<Integer, String>> numbering = new Probe<>();
    builder.setSpout(
        "spout",
        Spouts.idle()
            .onOpen(task -> numbering.add(new TreeMap<>(task.context().getTaskToComponent()))));
    submit();
    return numbering.awaitFirst();
  }

  /** The task ids that share each thread. */
  private static Collection<Set<Integer>> threadsOf(List<Call> calls) {
    return calls.stream().collect(groupingBy(Call::thread, mapping(Call::task, toSet()))).values();
  }

  @Test
  void tasksAreNumberedInStringOrderWithTheAckersBetweenUpperAndLowerCase() throws Exception {
    conf.setNumAckers(2);
    builder.setBolt("b10", Bolts.acking()).shuffleGrouping("spout");
    builder.setBolt("b9", Bolts.acking()).shuffleGrouping("spout");
    builder.setBolt("Zebra", Bolts.acking(), 1).setNumTasks(2).shuffleGrouping("spout");

    assertThat(taskNumbering())
        .isEqualTo(
            Map.of(
                1, "Zebra", 2, "Zebra", 3, "__acker", 4, "__acker", 5, "b10", 6, "b9", 7, "spout"));
  }

  @Test
  void ackersDefaultToOnePerWorker() throws Exception {
    conf.setNumWorkers(3);
    builder.setBolt("bolt", Bolts.acking(), 2).shuffleGrouping("spout");

    assertThat(taskNumbering())
        .isEqualTo(
            Map.of(1, "__acker", 2, "__acker", 3, "__acker", 4, "bolt", 5, "bolt", 6, "spout"));
  }

  @Test
  void maxTaskParallelismCapsTasksAndAComponentMaySetItsOwn() throws Exception {
    conf.setNumAckers(0);
    conf.setMaxTaskParallelism(2);
    builder.setBolt("capped", Bolts.acking(), 5).shuffleGrouping("spout");
    builder.setBolt("own", Bolts.acking(), 5).setMaxTaskParallelism(3).shuffleGrouping("spout");

    assertThat(taskNumbering())
        .isEqualTo(Map.of(1, "capped", 2, "capped", 3, "own", 4, "own", 5, "own", 6, "spout"));
  }

  @Test
  void executorsRunContiguousTasksWithTheLargerRunsFirst() throws Exception {
    Probe<Call> boltCalls = new Probe<>();
    Probe<Call> spoutCalls = new Probe<>();
    conf.setNumAckers(0);
    builder.setSpout("spout", Spouts.untracked(1).callsTo(spoutCalls), 2).setNumTasks(3);
    builder
        .setBolt("bolt", Bolts.acking().callsTo(boltCalls), 3)
        .setNumTasks(8)
        .allGrouping("spout");
    submit();

    assertThat(threadsOf(boltCalls.await(8 + 3 * 8)))
        .containsExactlyInAnyOrder(Set.of(1, 2, 3), Set.of(4, 5, 6), Set.of(7, 8));
    assertThat(threadsOf(spoutCalls.values())).containsExactlyInAnyOrder(Set.of(9, 10), Set.of(11));
  }

  @Test
  void fewerTasksThanTheHintGiveFewerExecutors() throws Exception {
    Probe<Call> calls = new Probe<>();
    conf.setNumAckers(0);
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("bolt", Bolts.acking().callsTo(calls), 5).setNumTasks(2).allGrouping("spout");
    submit();

    assertThat(threadsOf(calls.awaitSettled(2))).containsExactlyInAnyOrder(Set.of(1), Set.of(2));
  }

  @Test
  void tasksOfOneExecutorAreSeparateObjects() throws Exception {
    Probe<Integer> counts = new Probe<>();
    AtomicInteger prepared = new AtomicInteger();
    builder.setSpout("spout", Spouts.idle());
    builder
        .setBolt(
            "bolt", Bolts.acking().onPrepare(task -> counts.add(prepared.incrementAndGet())), 1)
        .setNumTasks(3);
    submit();

    assertThat(counts.await(3)).containsExactly(1, 1, 1);
  }
}
