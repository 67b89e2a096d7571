package dev.gale.conformance.profile;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.nimbus.calls.Profiler;
import dev.gale.profile.Finding;
import dev.gale.profile.Profile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.storm.Config;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** One planted fault a topology. They have the JVM to themselves, whose collector they share. */
@Isolated
@Tag(Engine.NOT_ON_STORM)
@Tag(Engine.NOT_ON_GALE_WORKERS)
@Tag(Engine.NOT_ON_GALE_CLUSTER)
@Tag(Engine.NOT_ON_GALE_SESSION)
class ProfileTest extends ConformanceTest {
  private static final Duration WATCH = Duration.ofSeconds(2);

  private enum Grouping {
    SHUFFLED,
    KEYED
  }

  private final List<Callable<Profile>> checks = new ArrayList<>();

  @Test
  void tellsApartTheFaultsOfWaitingAndFindsNoneInHealthyTopologies() throws Exception {
    conf.setMaxSpoutPending(100);
    expectNothing(start(Planted.paced(), Bolts.acking(), 2, Grouping.SHUFFLED));
    expectNothing(start(Planted.paced(), Planted.blocking(5), 4, Grouping.SHUFFLED));
    expectNothing(start(Planted.paced(), Planted.ackingLater(10, 100), 1, Grouping.KEYED));
    expect(
        start(Planted.endless(), Planted.blocking(30), 2, Grouping.KEYED),
        "io-bound bolt",
        "accept");
    expect(
        start(Planted.lopsided(), Planted.blocking(30), 4, Grouping.KEYED),
        "key-skew bolt",
        "task 5 ");
    expect(
        start(Planted.slowToFetch(), Bolts.acking(), 1, Grouping.SHUFFLED),
        "slow-source spout",
        "Thread.sleep");
    expect(
        start(Planted.paced(), Bolts.acking(), 16, Grouping.SHUFFLED),
        "over-provisioned bolt",
        "16");
    TopologyBuilder chained = new TopologyBuilder();
    chained.setSpout("spout", Planted.slowToFetch());
    chained
        .setBolt("bolt", Planted.blocking(20).setting("gale.chain", true))
        .shuffleGrouping("spout");
    expect(
        submit(freshName(), chained.createTopology(), null), "overloaded-chain bolt", "'spout' ");
    conf.setMaxSpoutPending(4);
    expect(
        start(Planted.endless(), Planted.ackingLater(100, 100), 1, Grouping.SHUFFLED),
        "max-pending spout",
        "of 4");
    expect(
        start(Planted.paced(), Bolts.dropping(), 1, Grouping.SHUFFLED), "never-acks bolt", "none");
    conf.setMaxSpoutPending(1000);
    conf.setMessageTimeoutSecs(1);
    expect(
        start(Planted.paced(), Planted.ackingLater(0, 3000), 1, Grouping.SHUFFLED),
        "timeouts spout",
        "'bolt'");

    runChecksAtOnce();
  }

  @Test
  void tellsApartComputingAndSerializing() throws Exception {
    conf.setMaxSpoutPending(1000);
    conf.setMessageTimeoutSecs(3600);
    expect(
        start(Planted.endless(), Planted.computing(), 1, Grouping.SHUFFLED),
        "cpu-bound bolt",
        "Planted.nextPrime(Planted.java:");
    conf.setNumWorkers(2);
    conf.setFallBackOnJavaSerialization(true);
    RunningTopology split = start(Planted.ofOrders(), Bolts.acking(), 1, Grouping.SHUFFLED);
    // Either end may be the slower one.
    checks.add(
        () -> {
          eventually(
              () ->
                  assertThat(profile(split).findings())
                      .isNotEmpty()
                      .allMatch(finding -> finding.kind() == Finding.Kind.SERIALIZATION)
                      .allMatch(finding -> finding.change().contains("Java serialization")));
          return null;
        });

    runChecksAtOnce();
  }

  @Test
  void findsGarbageCollection() throws Exception {
    conf.setMaxSpoutPending(100);
    RunningTopology topology = start(Planted.paced(), Planted.collecting(), 1, Grouping.SHUFFLED);

    eventually(
        () ->
            assertThat(profile(topology).findings())
                .extracting(Finding::kind)
                .contains(Finding.Kind.GARBAGE_COLLECTION));
  }

  @Test
  void adviceTakesEffectAsAnOverrideAndAnInactiveTopologyIsRefused() throws Exception {
    conf.setMaxSpoutPending(2);
    RunningTopology slow = start(Planted.endless(), Planted.blocking(30), 1, Grouping.SHUFFLED);
    expect(slow, "io-bound bolt", "accept");
    Profile profile = checks.get(0).call();
    slow.deactivate();
    assertThatThrownBy(() -> profile(slow)).hasMessageContaining("is inactive");

    conf.put("gale.overrides", new Yaml().<Map<String, Object>>load(profile.override()));
    RunningTopology tuned = start(Planted.endless(), Planted.blocking(30), 1, Grouping.SHUFFLED);

    long executors = tuned.info().get_executors_size() - 1L;
    assertThat(executors).isGreaterThan(2);
    assertThat(profile.findings().get(0).change()).contains("from 1 to " + executors + ".");
  }

  private RunningTopology start(IRichSpout spout, IRichBolt bolt, int executors, Grouping grouping)
      throws Exception {
    TopologyBuilder own = new TopologyBuilder();
    own.setSpout("spout", spout);
    BoltDeclarer declarer = own.setBolt("bolt", bolt, executors);
    if (grouping == Grouping.KEYED) {
      declarer.fieldsGrouping("spout", new Fields("n"));
    } else {
      declarer.shuffleGrouping("spout");
    }
    conf.put(Config.TOPOLOGY_ACKER_EXECUTORS, 1);
    return submit(freshName(), own.createTopology(), null);
  }

  private Profile profile(RunningTopology topology) throws Exception {
    eventually(
        () ->
            assertThat(topology.info().get_executors())
                .filteredOn(executor -> executor.get_component_id().equals("bolt"))
                .anyMatch(ProfileTest::hasExecuted));
    return Profiler.profile(nimbus(), topology.name(), WATCH);
  }

  private static boolean hasExecuted(ExecutorSummary bolt) {
    return bolt.is_set_stats()
        && !bolt.get_stats().get_specific().get_bolt().get_executed().get(":all-time").isEmpty();
  }

  /** A fault may take a while to show, so this watches again until it does. */
  private void expect(RunningTopology topology, String kindAndComponent, String evidence) {
    checks.add(
        () -> {
          List<Profile> seen = new ArrayList<>();
          eventually(
              () -> {
                seen.add(0, profile(topology));
                assertThat(seen.get(0).findings())
                    .as(seen.get(0).toText())
                    .extracting(finding -> finding.kind().label() + " " + finding.component())
                    .containsExactly(kindAndComponent);
                assertThat(seen.get(0).findings().get(0).evidence()).contains(evidence);
              });
          return seen.get(0);
        });
  }

  /** There is no second try, unless the JVM that all these topologies share stood still. */
  private void expectNothing(RunningTopology topology) {
    checks.add(
        () -> {
          List<Profile> seen = new ArrayList<>();
          eventually(
              () -> {
                seen.add(0, profile(topology));
                assertThat(seen.get(0).findings())
                    .noneMatch(finding -> finding.kind() == Finding.Kind.GARBAGE_COLLECTION);
              });
          assertThat(seen.get(0).findings()).isEmpty();
          return seen.get(0);
        });
  }

  private void runChecksAtOnce() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Profile> check : threads.invokeAll(checks)) {
        check.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
