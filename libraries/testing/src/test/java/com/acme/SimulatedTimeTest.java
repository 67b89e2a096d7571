package com.acme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.testing.AckFailMapTracker;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Tests as users write them, on clusters whose time they advance. They know nothing of Gale. */
@Timeout(240)
class SimulatedTimeTest {
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  /** Longer than the test may take, so that only simulated time can bring it about. */
  private static final int LONG_SECONDS = 300;

  private static final AtomicInteger TICKS = new AtomicInteger();
  private static final AtomicInteger HELD = new AtomicInteger();

  private final TopologyBuilder builder = new TopologyBuilder();
  private final FeederSpout feeder = new FeederSpout(new Fields("word"));
  private final AckFailMapTracker outcomes = new AckFailMapTracker();

  SimulatedTimeTest() {
    feeder.setAckFailDelegate(outcomes);
  }

  private static final class Hoarder extends Parts.Base {
    @Override
    public void execute(Tuple input) {
      (TupleUtils.isTick(input) ? TICKS : HELD).incrementAndGet();
    }
  }

  @Test
  @SuppressWarnings("deprecation") // Storm prefers the Builder, but most tests are older.
  void trackedWaitReturnsOnceTuplesAndAcksHaveArrived() {
    builder.setSpout("words", feeder);
    builder.setBolt("pair", new Parts.Pair()).shuffleGrouping("words");
    builder.setBolt("loud", new Parts.Exclaim()).shuffleGrouping("pair");

    Testing.withTrackedCluster(
        cluster -> {
          var tracked = Testing.trackAndCaptureTopology(cluster, builder.createTopology());
          cluster.submitTopology("tracked", new Config(), tracked.topology.getTopology());
          cluster.advanceClusterTime(11);
          int patience = (int) DEADLINE.toMillis();

          feeder.feed(new Values("a"), 1);
          Testing.trackedWait(tracked, 1, patience);
          assertThat(outcomes.isAcked(1)).isFalse();

          feeder.feed(new Values("bad"), 2);
          feeder.feed(new Values("b"), 3);
          Testing.trackedWait(tracked, 2, patience);
          assertThat(List.of(1, 3)).allMatch(outcomes::isAcked);
          assertThat(outcomes.isFailed(2)).isTrue();
          assertThat(Testing.readTuples(tracked.capturer.getAndRemoveResults(), "loud"))
              .containsExactly(List.of("ab!"));
          assertThat(tracked.topology.globalAmt("spout-emitted")).isEqualTo(3);
        });
    assertThat(Time.isSimulating()).isFalse();
  }

  @Test
  void ticksTimeoutsAndCompleteTopologyFollowTheClustersTime() throws Exception {
    builder.setSpout("words", feeder);
    builder.setBolt("hoarder", new Hoarder()).shuffleGrouping("words");
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true,
            Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, LONG_SECONDS,
            Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, LONG_SECONDS);

    try (LocalCluster cluster = new LocalCluster.Builder().withSimulatedTime().build()) {
      assertThat(cluster.getDaemonConf())
          .containsEntry(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
      try (var unused = cluster.submitTopology("timed", conf, builder.createTopology())) {
        cluster.advanceClusterTime(11);
        feeder.feed(new Values("a"), 1);
        await().atMost(DEADLINE).until(() -> HELD.get() == 1);
        assertThat(outcomes.isFailed(1)).isFalse();
        assertThat(TICKS).hasValue(0);

        cluster.advanceClusterTime(2 * LONG_SECONDS + 10, 10);
        await().atMost(DEADLINE).until(() -> outcomes.isFailed(1) && TICKS.get() >= 2);
        assertThat(TICKS).hasValue(2);
      }

      TopologyBuilder mocked = new TopologyBuilder();
      mocked.setSpout("words", new TestWordSpout());
      mocked.setBolt("loud", new Parts.Exclaim()).shuffleGrouping("words");
      CompleteTopologyParam options = new CompleteTopologyParam();
      options.setMockedSources(new MockedSources());
      options.getMockedSources().addMockData("words", new Values("hi"));
      options.setTimeoutMs((int) DEADLINE.toMillis());
      var results = Testing.completeTopology(cluster, mocked.createTopology(), options);
      assertThat(Testing.readTuples(results, "loud")).containsExactly(List.of("hi!"));
    }
  }
}
