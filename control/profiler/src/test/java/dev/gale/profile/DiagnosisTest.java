package dev.gale.profile;

import static dev.gale.control.Activity.AT_MAX_PENDING;
import static dev.gale.control.Activity.BACK_PRESSURED;
import static dev.gale.control.Activity.COMPUTING;
import static dev.gale.control.Activity.IN_ENGINE;
import static dev.gale.control.Activity.LOCKED_OUT;
import static dev.gale.control.Activity.OPENING;
import static dev.gale.control.Activity.SERIALIZING;
import static dev.gale.control.Activity.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.config.ConfigFile;
import dev.gale.control.Observation.Holding;
import dev.gale.control.Observation.Jvm;
import dev.gale.profile.Finding.Kind;
import dev.gale.profile.ObservationBuilder.Seen;
import dev.gale.store.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules, on constructed observations. */
class DiagnosisTest {
  private final ObservationBuilder observed = new ObservationBuilder();
  @TempDir Path dir;

  private static void blocked(Seen bolt) {
    bolt.spends(1, WAITING, "acme.Lookup.query");
    bolt.queued = 500;
  }

  private static void computing(Seen bolt) {
    bolt.spends(1, COMPUTING, "acme.Hash.digest");
    bolt.cores = 1;
  }

  private Finding only(Kind kind, String component) throws Exception {
    Profile profile = observed.diagnose();
    assertThat(profile.findings())
        .extracting(finding -> finding.kind() + " " + finding.component())
        .containsExactly(kind + " " + component);
    return profile.findings().get(0);
  }

  private Map<String, Object> override() throws Exception {
    Path file = dir.resolve("advice.yaml");
    Advice.write(observed.diagnose(), file);
    ConfigFile.read(file).checkTypes();
    return ConfigFile.read(file).values();
  }

  private static Map<String, Object> ofComponents(Map<String, Map<String, Integer>> settings) {
    return Map.of("gale.components", settings);
  }

  @Test
  void topologyThatKeepsUpHasNoFinding() throws Exception {
    observed.spout().emptyCalls = 900;
    observed.bolt("lookup", 4, bolt -> bolt.spends(0.5, WAITING)).shuffleGrouping("source");

    assertThat(observed.diagnose().findings()).isEmpty();
    assertThat(override()).isEmpty();
  }

  @Test
  void lightBoltsAtFullSpeedHaveNoFinding() throws Exception {
    observed.conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 5000);
    observed.spout().spends(0.6, AT_MAX_PENDING);
    observed
        .bolt(
            "relay",
            1,
            bolt -> {
              bolt.spends(0.5, COMPUTING);
              bolt.spends(0.5, IN_ENGINE);
              bolt.cores = 1;
              bolt.tuples = 8e6;
            })
        .shuffleGrouping("source");

    assertThat(observed.diagnose().findings()).isEmpty();
  }

  @Test
  void blockedBoltGetsTheExecutorsThatItsInputNeeds() throws Exception {
    observed.spout().emptyCalls = 900;
    observed.bolt("lookup", 1, DiagnosisTest::blocked).shuffleGrouping("source");
    observed.executor("lookup", 0).queueGrowth = 200;

    Finding finding = only(Kind.IO_BOUND, "lookup");
    assertThat(finding.evidence()).contains("at 10 ms each", "100% acme.Lookup.query");
    assertThat(finding.speedup()).isEqualTo(3);
    assertThat(override()).isEqualTo(ofComponents(Map.of("lookup", Map.of("executors", 5))));
  }

  @Test
  void adviceAlsoLiftsWhatWouldBeTheNextLimit() throws Exception {
    observed.conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 10);
    observed.spout().spends(0.99, AT_MAX_PENDING);
    observed.bolt("lookup", 1, DiagnosisTest::blocked).shuffleGrouping("source");
    observed.bolt("store", 1, bolt -> bolt.spends(0.3, WAITING)).shuffleGrouping("lookup");

    only(Kind.IO_BOUND, "lookup");
    assertThat(override())
        .isEqualTo(
            ofComponents(
                Map.of(
                    "lookup", Map.of("executors", 12),
                    "store", Map.of("executors", 4),
                    "source", Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 48))));
  }

  @Test
  void globallyGroupedBoltGetsNoExecutorsAndIsNotSkewed() throws Exception {
    observed.spout().spends(1, BACK_PRESSURED);
    observed.bolt("total", 2, bolt -> bolt.tuples = 0).globalGrouping("source");
    blocked(observed.executor("total", 0));
    observed.executor("total", 0).tuples = 100;

    assertThat(only(Kind.IO_BOUND, "total").change()).contains("global");
    assertThat(override()).isEmpty();
  }

  @Test
  void statefulBoltGetsNoMoreExecutorsThanItHasTasks() throws Exception {
    observed.spout().spends(1, BACK_PRESSURED);
    observed.statefulBolt("count", 3).shuffleGrouping("source");
    blocked(observed.executor("count", 0));

    assertThat(override()).isEqualTo(ofComponents(Map.of("count", Map.of("executors", 3))));
  }

  @ParameterizedTest
  @CsvSource({"1, 700, 16, 8", "1, 200, 6, 3", "1, 0, 2, 1", "8, 10, 16, 1.1"})
  void executorsAreAdvisedInNumbersThatSpreadTheTasks(
      int executors, double queueGrowth, int advised, double speedup) throws Exception {
    observed.spout().emptyCalls = 900;
    observed
        .bolt("lookup", executors, DiagnosisTest::blocked)
        .setNumTasks(16)
        .shuffleGrouping("source");
    for (int i = 0; i < executors; i++) {
      observed.executor("lookup", i).queueGrowth = queueGrowth;
    }

    Finding finding = only(Kind.IO_BOUND, "lookup");
    assertThat(finding.change()).contains("A rebalance does that", "of its 16 tasks");
    assertThat(finding.speedup()).isEqualTo(speedup);
    assertThat(override()).isEqualTo(ofComponents(Map.of("lookup", Map.of("executors", advised))));
  }

  @Test
  void tasksToSpareAreUsedBeforeAnyAreAddedAndUnevenOnesAreNoSkew() throws Exception {
    observed.spout().spends(1, BACK_PRESSURED);
    observed
        .bolt("lookup", 12, bolt -> bolt.spends(0.48, WAITING))
        .setNumTasks(16)
        .fieldsGrouping("source", new Fields("word"));
    for (int i = 0; i < 4; i++) {
      blocked(observed.executor("lookup", i));
      observed.executor("lookup", i).tuples = 210;
    }

    assertThat(only(Kind.IO_BOUND, "lookup").speedup()).isBetween(2.0, 2.1);
    assertThat(override()).isEqualTo(ofComponents(Map.of("lookup", Map.of("executors", 16))));
  }

  @Test
  void computingBoltGetsNoExecutorsThatLeaveItsFullestOneAsItIs() throws Exception {
    observed.jvm = new Jvm("here", 7, 3, 2, 0.2, 0, 0, 0, 1 << 30);
    observed.spout().spends(1, BACK_PRESSURED);
    observed.bolt("hash", 2, DiagnosisTest::computing).setNumTasks(4).shuffleGrouping("source");

    assertThat(only(Kind.CPU_BOUND, "hash").change()).contains("too few cores");
    assertThat(override()).isEmpty();
  }

  @Test
  void hungBoltGetsNoExecutors() throws Exception {
    observed.bolt("lookup", 1, DiagnosisTest::blocked).shuffleGrouping("source");
    observed.executor("lookup", 0).tuples = 0;

    assertThat(only(Kind.IO_BOUND, "lookup").evidence()).contains("finished no tuple");
    assertThat(override()).isEmpty();
  }

  @Test
  void computingBoltGetsAnExecutorForEachFreeCore() throws Exception {
    observed.jvm = new Jvm("here", 7, 4, 1, 0.2, 0, 0, 0, 1 << 30);
    observed.spout().spends(1, BACK_PRESSURED);
    observed.bolt("hash", 1, DiagnosisTest::computing).shuffleGrouping("source");

    Finding finding = only(Kind.CPU_BOUND, "hash");
    assertThat(finding.evidence()).contains("100% acme.Hash.digest");
    assertThat(finding.speedup()).isEqualTo(4);
    assertThat(override()).isEqualTo(ofComponents(Map.of("hash", Map.of("executors", 4))));
  }

  @Test
  void computingBoltOnALoadedMachineIsStillCpuBoundButGetsNoExecutors() throws Exception {
    observed.spout().spends(1, BACK_PRESSURED);
    observed.bolt("hash", 1, DiagnosisTest::computing).shuffleGrouping("source");
    observed.executor("hash", 0).cores = 0.2;

    observed.jvm = new Jvm("here", 7, 8, 1, 0.99, 0, 0, 0, 1 << 30);

    Finding finding = only(Kind.CPU_BOUND, "hash");
    assertThat(finding.change()).contains("no core is free");
    assertThat(finding.gain()).contains("99% busy");
    assertThat(override()).isEmpty();
  }

  @Test
  void boltsThatWaitForEachOthersLockGetNoExecutors() throws Exception {
    observed
        .bolt(
            "cache",
            2,
            bolt -> {
              bolt.spends(0.5, WAITING);
              bolt.spends(0.5, LOCKED_OUT, "acme.Cache.get");
            })
        .shuffleGrouping("source");

    assertThat(only(Kind.LOCK_CONTENTION, "cache").evidence()).contains("acme.Cache.get");
    assertThat(override()).isEmpty();
  }

  @Test
  void skewNamesTheHotTaskAndEvenLoadIsNoSkew() throws Exception {
    observed
        .bolt("count", 4, bolt -> bolt.tuples = 10)
        .fieldsGrouping("source", new Fields("word"));
    computing(observed.executor("count", 2));
    observed.executor("count", 2).tuples = 170;

    assertThat(only(Kind.KEY_SKEW, "count").evidence()).contains("task 4 with 85%");
    assertThat(override()).isEmpty();

    for (int i = 0; i < 4; i++) {
      computing(observed.executor("count", i));
    }
    only(Kind.CPU_BOUND, "count");
  }

  @Test
  void maxPendingRisesUntilABoltWouldBeBusy() throws Exception {
    observed.conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 5);
    observed.spout().spends(0.99, AT_MAX_PENDING);
    observed.bolt("async", 1, bolt -> bolt.cores = 0.25).shuffleGrouping("source");

    assertThat(only(Kind.MAX_PENDING, "source").evidence()).contains("about 50 ms");
    assertThat(override())
        .isEqualTo(ofComponents(Map.of("source", Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 20))));

    observed.executor("async", 0).queued = 4;
    assertThat(observed.diagnose().findings()).as("they only stand in a queue").isEmpty();
  }

  @Test
  void maxPendingOnAFullMachineIsAFindingOnlyIfABoltHoldsTheTuples() throws Exception {
    observed.conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 1000);
    observed.spout().spends(0.9, AT_MAX_PENDING);
    observed.bolt("relay", 1, bolt -> bolt.cores = 0.1).shuffleGrouping("source");

    observed.jvm = new Jvm("here", 7, 2, 0.5, 0.5, 0, 0, 0, 1 << 30);
    assertThat(only(Kind.MAX_PENDING, "source").speedup()).as("one core is idle").isEqualTo(3);

    observed.jvm = new Jvm("here", 7, 2, 0.5, 0.99, 0, 0, 0, 1 << 30);
    assertThat(observed.diagnose().findings()).isEmpty();

    observed.executor("relay", 0).holdings.add(new Holding("source", "default", 5000, 4100));
    assertThat(only(Kind.MAX_PENDING, "source").gain()).contains("99% busy");
  }

  @Test
  void boltsWhoseResultsDependOnTheirTasksGetNoMore() throws Exception {
    observed.spout().spends(1, BACK_PRESSURED);
    observed
        .bolt("window", 1, DiagnosisTest::blocked)
        .shuffleGrouping("source")
        .addConfiguration(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT, 10);
    observed
        .bolt("join", 1, DiagnosisTest::blocked)
        .shuffleGrouping("source")
        .globalGrouping("window");
    observed.batches("trident-spout", DiagnosisTest::blocked);

    assertThat(observed.diagnose().findings())
        .hasSize(3)
        .allMatch(finding -> finding.change().contains("need more tasks"));
    assertThat(override()).isEmpty();
  }

  @Test
  void stateThatIsFiledByTaskKeepsItsWorkers() throws Exception {
    observed.conf.put(Config.TOPOLOGY_WORKERS, 2);
    observed.conf.put(Config.TOPOLOGY_STATE_PROVIDER, "acme.Provider");
    observed.spout().spends(1, SERIALIZING);
    observed.spout().cores = 1;
    observed.statefulBolt("count", 1).shuffleGrouping("source");

    Profile profile = observed.diagnose();
    assertThat(profile.findings()).extracting(Finding::kind).containsExactly(Kind.SERIALIZATION);
    assertThat(profile.override()).doesNotContain(Config.TOPOLOGY_WORKERS);
  }

  @Test
  void sourceIsSlowOnlyIfItNeverRunsDry() throws Exception {
    observed.spout().spends(0.98, WAITING, "acme.Feed.fetch");
    observed.bolt("sink", 1, bolt -> {}).shuffleGrouping("source");

    assertThat(only(Kind.SLOW_SOURCE, "source").evidence()).contains("acme.Feed.fetch");
    assertThat(override()).isEmpty();

    observed.spout().emptyCalls = 10;
    assertThat(observed.diagnose().findings()).isEmpty();
  }

  @Test
  void serializationOnOneMachineIsAvoidedWithOneWorker() throws Exception {
    observed.conf.put(Config.TOPOLOGY_WORKERS, 2);
    observed.spout().spends(0.75, SERIALIZING, "storm.SerializableSerializer.write");
    observed.spout().spends(0.25, COMPUTING);
    observed.spout().cores = 1;
    observed.bolt("sink", 1, bolt -> {}).shuffleGrouping("source");

    Finding finding = only(Kind.SERIALIZATION, "source");
    assertThat(finding.change()).contains(Config.TOPOLOGY_KRYO_REGISTER);
    assertThat(finding.speedup()).isEqualTo(4);
    assertThat(override()).isEqualTo(Map.of(Config.TOPOLOGY_WORKERS, 1));
  }

  @Test
  void timeoutsInAQueueComeFirstAndSetMaxPending() throws Exception {
    observed.spout().timedOut = 3000;
    observed.spout().spends(1, BACK_PRESSURED);
    observed.bolt("lookup", 1, DiagnosisTest::blocked).shuffleGrouping("source");
    observed.executor("lookup", 0).queued = 30_000;

    Profile profile = observed.diagnose();
    assertThat(profile.findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.TIMEOUTS, Kind.IO_BOUND);
    assertThat(profile.findings().get(0).evidence())
        .contains("50%", "300 s in the queue of 'lookup'");
    assertThat(profile.override()).contains(Config.TOPOLOGY_MAX_SPOUT_PENDING + ": 750");
    assertThat(Profile.of(Document.decode("JSON", Document.encode(profile.toJson()))))
        .isEqualTo(profile);
  }

  @Test
  void boltThatHoldsTuplesIsBlamedOnlyOnceTheyTimeOutAndOnlyIfItAcksNone() throws Exception {
    observed.bolt("sink", 2, bolt -> {}).shuffleGrouping("source");
    observed.executor("sink", 0).holdings.add(new Holding("source", "default", 900, 0));
    assertThat(observed.diagnose().findings()).isEmpty();

    observed.spout().timedOut = 300;
    assertThat(only(Kind.NEVER_ACKS, "sink").evidence()).contains("900 tuples", "'source'");

    observed.executor("sink", 1).holdings.add(new Holding("source", "default", 900, 800));
    assertThat(only(Kind.TIMEOUTS, "source").evidence()).contains("'sink' has executed 1,000");
    assertThat(override()).isEqualTo(Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 120));
  }

  @Test
  void collectionsAreBlamedOnWhoAllocatesMostButOnePauseIsNot() throws Exception {
    observed.bolt("parse", 1, bolt -> bolt.allocated = 500 << 20).shuffleGrouping("source");
    observed.jvm = new Jvm("here", 7, 8, 1, 0.2, 0.5, 40, 900 << 20, 1 << 30);

    computing(observed.executor("parse", 0));

    Finding finding = only(Kind.GARBAGE_COLLECTION, "parse");
    assertThat(finding.change()).contains("2,700 MiB", "keep less");
    assertThat(finding.speedup()).isEqualTo(2);

    observed.jvm = new Jvm("here", 7, 8, 1, 0.2, 0.3, 1, 900 << 20, 1 << 30);
    only(Kind.CPU_BOUND, "parse");
  }

  @Test
  void idleExecutorsAreCutUnlessABottleneckStarvesThem() throws Exception {
    observed.bolt("lookup", 1, bolt -> {}).shuffleGrouping("source");
    observed.bolt("sink", 32, bolt -> {}).shuffleGrouping("lookup");

    only(Kind.OVER_PROVISIONED, "sink");
    assertThat(override()).isEqualTo(ofComponents(Map.of("sink", Map.of("executors", 8))));

    blocked(observed.executor("lookup", 0));
    only(Kind.IO_BOUND, "lookup");
  }

  private static void quick(Seen bolt) {
    bolt.spends(0.3, COMPUTING);
    bolt.cores = 0.3;
    bolt.tuples = 500_000;
  }

  @Test
  void quickBoltsAreChainedWhileOneThreadHasRoom() throws Exception {
    observed.bolt("parse", 1, DiagnosisTest::quick).shuffleGrouping("source");
    observed.bolt("filter", 1, DiagnosisTest::quick).shuffleGrouping("parse");
    observed.bolt("third", 1, DiagnosisTest::quick).shuffleGrouping("filter");

    assertThat(observed.diagnose().findings())
        .allMatch(finding -> finding.kind() == Kind.WORTH_CHAINING);
    Map<String, Boolean> chained = Map.of("gale.chain", true);
    assertThat(override())
        .isEqualTo(Map.of("gale.components", Map.of("parse", chained, "filter", chained)));
  }

  @Test
  void boltsThatBlockOrAreKeyedAreNotAdvisedToChain() throws Exception {
    observed.bolt("store", 1, DiagnosisTest::quick).shuffleGrouping("source");
    observed.executor("store", 0).spends(0.1, WAITING);
    observed.bolt("after", 1, DiagnosisTest::quick).shuffleGrouping("store");
    observed.bolt("split", 2, DiagnosisTest::quick).shuffleGrouping("after");
    observed.bolt("all", 2, DiagnosisTest::quick).allGrouping("split");

    assertThat(observed.diagnose().findings()).isEmpty();
  }

  @Test
  void boltIsNotChainedToASourceThatWouldGiveOneThreadAllItsWork() throws Exception {
    observed.bolt("keyed", 4, bolt -> bolt.emitted = 1000).allGrouping("source");
    observed.bolt("parse", 4, DiagnosisTest::quick).shuffleGrouping("keyed");
    only(Kind.WORTH_CHAINING, "parse");

    observed.executor("keyed", 0).emitted = 1e6;
    assertThat(observed.diagnose().findings()).isEmpty();
  }

  @Test
  void chainedExecutorsAreNotCalledIdleThreads() throws Exception {
    observed.conf.put("gale.chain", true);
    observed.bolt("leader", 16, bolt -> {}).shuffleGrouping("source");
    observed.bolt("follower", 16, bolt -> {}).shuffleGrouping("leader");

    assertThat(observed.diagnose().findings()).isEmpty();
  }

  @Test
  void boltThatAsksForAChainThatCannotBeIsRefused() {
    observed
        .bolt("wide", 2, bolt -> {})
        .shuffleGrouping("source")
        .addConfiguration("gale.chain", true);

    assertThatThrownBy(observed::diagnose)
        .hasMessageContainingAll("'wide' cannot be chained", "2 executors");
  }

  @Test
  void chainOfBlockedBoltsIsSplitAndSoIsOneThatNeedsMoreExecutors() throws Exception {
    observed.conf.put("gale.chain", true);
    observed.bolt("lookup", 1, bolt -> bolt.spends(0.5, WAITING)).shuffleGrouping("source");
    observed.bolt("store", 1, bolt -> bolt.spends(0.5, WAITING)).shuffleGrouping("lookup");

    assertThat(only(Kind.OVERLOADED_CHAIN, "lookup").speedup()).isEqualTo(2);
    Map<String, Boolean> apart = Map.of("gale.chain", false);
    assertThat(override())
        .isEqualTo(Map.of("gale.components", Map.of("lookup", apart, "store", apart)));

    blocked(observed.executor("lookup", 0));
    observed.executor("store", 0).spends(0, WAITING);
    assertThat(only(Kind.IO_BOUND, "lookup").change()).contains("out of its chain");
    assertThat(observed.diagnose().override())
        .contains("executors: 2")
        .doesNotContain("true")
        .contains("store:");
  }

  @Test
  void topologyThatIsStillStartingIsNotCalledHealthy() {
    observed
        .bolt("model", 1, bolt -> bolt.spends(1, OPENING, "acme.Model.load"))
        .shuffleGrouping("source");

    assertThatThrownBy(observed::diagnose).hasMessageContainingAll("'model'", "acme.Model.load");
  }

  @Test
  void adviceKeepsWhatItsFileHeldAndQuotesOddNames() throws Exception {
    Files.writeString(
        dir.resolve("advice.yaml"),
        "db.host: prod\ngale.components: {earlier: {executors: 3}, 'no: #1': {executors: 16}}");
    observed.bolt("no: #1", 16, bolt -> {}).shuffleGrouping("source");

    assertThat(override())
        .containsEntry("db.host", "prod")
        .containsEntry(
            "gale.components",
            Map.of("earlier", Map.of("executors", 3), "no: #1", Map.of("executors", 4)));
  }
}
