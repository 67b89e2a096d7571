package dev.gale.conformance.routing;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Groupings that prefer the sender's worker, with three workers on every engine. */
class LocalityTest extends ConformanceTest {
  private final Probe<Delivery> deliveries = new Probe<>();
  private final Probe<Integer> spoutWorker = new Probe<>();

  @BeforeEach
  void spoutInOneOfThreeWorkers() {
    Probe<Integer> worker = spoutWorker;
    conf.setNumWorkers(3);
    builder.setSpout(
        "spout",
        Spouts.untracked(300).onOpen(task -> worker.add(task.context().getThisWorkerPort())));
  }

  private void assertStayedInTheSpoutsWorker() {
    List<Delivery> all = deliveries.await(300);
    assertThat(all).extracting(Delivery::worker).containsOnly(spoutWorker.awaitFirst());
    assertThat(all.stream().map(Delivery::task).distinct()).hasSize(2);
  }

  @Test
  void loadAwareShuffleStaysInTheWorkerUnderLightLoad() throws Exception {
    builder.setBolt("sink", Bolts.recording(deliveries), 6).shuffleGrouping("spout");
    submit();

    assertStayedInTheSpoutsWorker();
  }

  @Test
  void localOrShuffleStaysInTheWorkerEvenWithoutLoadAwareness() throws Exception {
    conf.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    builder.setBolt("sink", Bolts.recording(deliveries), 6).localOrShuffleGrouping("spout");
    submit();

    assertStayedInTheSpoutsWorker();
  }

  @Test
  void localOrShuffleLeavesAWorkerThatHasNoTarget() throws Exception {
    builder.setBolt("sink", Bolts.recording(deliveries), 2).localOrShuffleGrouping("spout");
    submit();

    assertThat(deliveries.await(300).stream().map(Delivery::worker).distinct())
        .hasSize(2)
        .doesNotContain(spoutWorker.awaitFirst());
  }

  @Test
  void shuffleWithoutLoadAwarenessUsesAllWorkersAlike() throws Exception {
    conf.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    builder.setBolt("sink", Bolts.recording(deliveries), 6).shuffleGrouping("spout");
    submit();

    assertThat(
            deliveries.await(300).stream()
                .collect(groupingBy(Delivery::worker, counting()))
                .values())
        .containsExactly(100L, 100L, 100L);
  }
}
