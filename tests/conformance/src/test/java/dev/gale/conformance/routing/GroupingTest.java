package dev.gale.conformance.routing;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class GroupingTest extends ConformanceTest {
  private final Probe<Delivery> deliveries = new Probe<>();

  private BoltDeclarer sinkOf(int tasks) {
    return builder.setBolt("sink", Bolts.recording(deliveries), tasks);
  }

  private Map<Integer, Long> countsByIndex(int total) throws InterruptedException {
    return deliveries.awaitSettled(total).stream().collect(groupingBy(Delivery::index, counting()));
  }

  private void assertEachDeliveredOnce(int total) {
    assertThat(deliveries.await(total).stream().map(Delivery::number).sorted())
        .isEqualTo(Spouts.numbers(total));
  }

  /** A key with the hash of a list that holds only it: 31 plus its own hash. */
  private record Key(Object value, int hash) implements Serializable {}

  @Test
  void fieldsGroupingPicksTheTaskByTheContentOfTheKey() throws Exception {
    List<Key> keys =
        List.of(
            new Key("a", 128),
            new Key("", 31),
            new Key(null, 31),
            new Key(7, 38),
            new Key(-100, -69),
            new Key(1L << 40, 287),
            new Key(true, 1262),
            new Key("polygenelubricants", Integer.MIN_VALUE + 31),
            new Key(new byte[] {1, 2}, 1025),
            new Key(new int[] {1, 3}, 1026),
            new Key(new String[] {"a", "b"}, 4097),
            new Key(new Object[] {new int[] {1, 4}}, 1058),
            new Key(new ArrayList<>(List.of(1, 5)), 1028));
    conf.setFallBackOnJavaSerialization(true);
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .fields("n", "key")
            .times(keys.size(), (task, n) -> task.out().emit(new Values(n, keys.get(n).value()))));
    sinkOf(7).fieldsGrouping("spout", new Fields("key"));
    submit();

    assertEachDeliveredOnce(keys.size());
    assertThat(deliveries.values())
        .allSatisfy(
            d -> assertThat(d.index()).isEqualTo(Math.floorMod(keys.get(d.number()).hash(), 7)));
  }

  @Test
  void fieldsGroupingHashesSeveralFieldsInTheGroupingsOrder() throws Exception {
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .fields("n", "unused", "square")
            .times(50, (task, n) -> task.out().emit(new Values(n, "x" + n, n * n))));
    sinkOf(4).setNumTasks(7).fieldsGrouping("spout", new Fields("square", "n"));
    submit();

    assertEachDeliveredOnce(50);
    for (Delivery delivery : deliveries.values()) {
      int n = delivery.number();
      assertThat(delivery.index()).as("task of %d", n).isEqualTo((31 * (31 + n * n) + n) % 7);
    }
  }

  @Test
  void globalGroupingSendsEverySendersTuplesToTheLowestTask() throws Exception {
    builder.setSpout("spout", Spouts.untracked(20), 3);
    sinkOf(4).globalGrouping("spout");
    submit();

    assertThat(countsByIndex(60)).isEqualTo(Map.of(0, 60L));
  }

  @Test
  void allGroupingReachesEveryTaskAlsoWithinAnExecutor() throws Exception {
    builder.setSpout("spout", Spouts.untracked(20));
    sinkOf(3).setNumTasks(5).allGrouping("spout");
    submit();

    assertThat(
            deliveries.awaitSettled(100).stream()
                .collect(groupingBy(Delivery::index, mapping(Delivery::number, toList()))))
        .containsOnlyKeys(0, 1, 2, 3, 4)
        .allSatisfy((index, numbers) -> assertThat(numbers).isEqualTo(Spouts.numbers(20)));
  }

  @Test
  void shuffleWithoutLoadAwarenessTakesTurnsExactly() throws Exception {
    conf.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    builder.setSpout("spout", Spouts.untracked(200));
    sinkOf(4).shuffleGrouping("spout");
    submit();

    assertThat(countsByIndex(200)).isEqualTo(Map.of(0, 50L, 1, 50L, 2, 50L, 3, 50L));
    assertEachDeliveredOnce(200);
  }

  @Test
  void loadAwareShuffleUsesEveryTaskOfTheWorker() throws Exception {
    conf.setNumWorkers(1);
    builder.setSpout("spout", Spouts.untracked(1000));
    sinkOf(4).shuffleGrouping("spout");
    submit();

    assertThat(countsByIndex(1000)).containsOnlyKeys(0, 1, 2, 3);
    assertEachDeliveredOnce(1000);
  }

  @Test
  void noneGroupingSpreadsOverAllTasks() throws Exception {
    builder.setSpout("spout", Spouts.untracked(1000));
    sinkOf(4).noneGrouping("spout");
    submit();

    assertThat(countsByIndex(1000)).containsOnlyKeys(0, 1, 2, 3);
    assertEachDeliveredOnce(1000);
  }

  @Test
  void partialKeyGroupingSplitsAHotKeyEvenlyBetweenTwoTasks() throws Exception {
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .fields("n", "key")
            .times(100, (task, n) -> task.out().emit(new Values(n, "hot"))));
    sinkOf(6).partialKeyGrouping("spout", new Fields("key"));
    submit();

    assertThat(countsByIndex(100).values()).containsExactly(50L, 50L);
  }

  @Test
  void lastGroupingDeclaredForAStreamWins() throws Exception {
    builder.setSpout("spout", Spouts.untracked(10));
    sinkOf(3).allGrouping("spout").globalGrouping("spout");
    submit();

    assertThat(countsByIndex(10)).isEqualTo(Map.of(0, 10L));
  }
}
