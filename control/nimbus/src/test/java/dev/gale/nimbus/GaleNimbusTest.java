package dev.gale.nimbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.client.Session.Tally;
import dev.gale.control.Control;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.FakeCluster.FakeJob;
import dev.gale.nimbus.admission.ConfigAssembly;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorSpecificStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GaleNimbusTest {
  private static final String TICKS = "topology.tick.tuple.freq.secs";

  private final FakeCluster cluster = new FakeCluster();
  private final TopologyBuilder builder = new TopologyBuilder();
  private final BoltDeclarer bolt = builder.setBolt("count", new TestWordCounter(), 2);
  private GaleNimbus nimbus = nimbus(Map.of());

  private static final class DateSpout extends TestWordSpout {
    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of("topology.kryo.register", List.of("java.util.Date"));
    }
  }

  GaleNimbusTest() {
    builder.setSpout("words", new TestWordSpout());
    bolt.shuffleGrouping("words");
  }

  @Test
  void controlsFollowActivationAndCredentials() throws Exception {
    SubmitOptions options = new SubmitOptions(TopologyInitialStatus.INACTIVE);
    options.set_creds(new Credentials(Map.of("k", "1")));
    nimbus.submitTopologyWithOpts("a", "", "{}", builder.createTopology(), options);
    FakeJob job = cluster.jobs.get(0);
    assertThat(job.control).isEqualTo(new Control(false, Map.of("k", "1")));
    assertThat(nimbus.getTopologySummaryByName("a").get_status()).isEqualTo("INACTIVE");

    nimbus.activate("a");
    nimbus.uploadNewCredentials("a", new Credentials(Map.of("k", "2")));
    assertThat(job.control).isEqualTo(new Control(true, Map.of("k", "2")));
  }

  @Test
  void killDeactivatesAtOnceAndCancelsAfterTheWait() throws Exception {
    FakeJob job = submit("a", "{\"topology.message.timeout.secs\": 3600}");
    FakeJob other = submit("b", "{}");
    nimbus.killTopology("a");
    assertThat(nimbus.getTopologySummaryByName("a").get_status()).isEqualTo("KILLED");
    assertThat(job.control.active()).isFalse();
    assertThat(job.termination()).isNotDone();
    assertThatThrownBy(() -> submit("a", "{}")).isInstanceOf(AlreadyAliveException.class);

    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    nimbus.killTopologyWithOpts("a", now);
    await().until(() -> nimbus.isTopologyNameAllowed("a"));
    assertThatThrownBy(() -> nimbus.activate("a")).isInstanceOf(NotAliveException.class);
    assertThat(nimbus.getClusterInfo().get_topologies())
        .extracting(TopologySummary::get_name)
        .containsExactly("b");

    nimbus.close();
    assertThat(other.termination()).isDone();
  }

  @Test
  void jobThatFailsLeavesTheList() throws Exception {
    submit("a", "{}").termination().completeExceptionally(new IllegalStateException("lost"));
    assertThat(nimbus.getTopologySummaries()).isEmpty();
    assertThat(nimbus.tally()).isEqualTo(new Tally(1, 1));
  }

  @Test
  void workersOfTwoMachinesMayHaveOnePort() throws Exception {
    FakeJob job = submit("a", "{\"topology.workers\": 2}");
    for (int i = 0; i < 2; i++) {
      var report =
          new WorkerReport(
              i,
              "host" + i,
              0,
              Map.of(),
              Map.of(),
              true,
              false,
              0,
              Map.of(),
              6700,
              null,
              null,
              null);
      job.reports.add(report.toBytes());
    }

    assertThat(nimbus.getTopologyPageInfo(job.deployment().id(), ":all-time", false).get_workers())
        .extracting(worker -> worker.get_host() + ":" + worker.get_port())
        .containsExactly("host0:6700", "host1:6700");
  }

  @Test
  void infoHoldsReportedCountsAndTheChosenErrors() throws Exception {
    FakeJob job = submit("a", "{}");
    var counts = Map.of(":all-time", Map.of("default", 7L));
    var spout = ExecutorSpecificStats.spout(new SpoutStats(counts, Map.of(), Map.of()));
    ExecutorStats stats = new ExecutorStats(counts, counts, spout, 1);
    job.reports.add(
        new WorkerReport(
                0,
                "here",
                0,
                Map.of(0, stats),
                Map.of(),
                true,
                false,
                0,
                Map.of(),
                6700,
                null,
                null,
                null)
            .toBytes());
    job.errors.add(new ComponentError("count", "newer", 2000, "here", 6700, false));
    job.errors.add(new ComponentError("count", "older", 1000, "here", 6700, false));

    assertThat(nimbus.getTopologyInfoByName("a").get_executors().get(0).get_stats().get_emitted())
        .isEqualTo(stats.get_emitted());
    assertThat(errors(NumErrorsChoice.ALL)).containsExactly("newer", "older");
    assertThat(errors(NumErrorsChoice.ONE)).containsExactly("newer");
    assertThat(errors(NumErrorsChoice.NONE)).isEmpty();
  }

  @Test
  void normalisesTheConfigAsNimbusDoes() throws Exception {
    bolt.setNumTasks(8);
    builder.setSpout("dates", new DateSpout());
    FakeJob job =
        submit(
            "a",
            """
            {"topology.kryo.register": ["java.util.UUID"], "topology.max.task.parallelism": 3,
             "storm.zookeeper.topology.auth.scheme": "digest"}""");
    Map<String, Object> conf = job.submission.conf();
    assertThat(conf.get("storm.id")).asString().matches("a-\\d+-\\d{10}");
    assertThat(conf.get("topology.kryo.register").toString()).contains("util.Date", "util.UUID");
    assertThat(conf).doesNotContainKey("storm.zookeeper.topology.auth.scheme");
    assertThat(boltConf(job)).containsEntry("topology.tasks", 3);
  }

  @Test
  void overridesBeatComponentsButStartNoNewTicks() throws Exception {
    nimbus = nimbus(Map.of("topology.tasks", 5, TICKS, 9, "own", "operator"));
    bolt.setNumTasks(8).addConfiguration(TICKS, 1).addConfiguration("own", "jar");
    FakeJob job = submit("a", "{\"own\": \"submitted\"}");
    assertThat(boltConf(job)).isEqualTo(Map.of("topology.tasks", 5, TICKS, 9, "own", "operator"));
    assertThat(job.submission.conf()).containsEntry("own", "operator").doesNotContainKey(TICKS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"topology.workers\": \"x\"} | topology submits: topology.workers must be",
        "{\"gale.x\": 1} | gale.x is not a Gale setting",
        "{\"topology.kryo.register\": [\"no.Such\"]} | topology.skip.missing.kryo.registrations",
        "{\"topology.auto.task.hooks\": [\"no.Such\"]} | hooks names the class no.Such",
        "{\"topology.event.logger.register\": [{\"class\": \"no.Such\"}]} | class no.Such",
        "{\"topology.blobstore.map\": {\"k\": {}}} | an embedded run has no blob store"
      })
  void refusesBeforeAnythingStarts(String conf, String message) {
    assertRefused(conf, message);
  }

  @Test
  void refusesAnUnknownSource() {
    bolt.shuffleGrouping("nowhere");
    assertRefused("{}", "[nowhere]");
  }

  @Test
  void refusesAComponentsMistypedSetting() {
    bolt.addConfiguration(TICKS, "often");
    assertRefused("{}", "Component 'count': " + TICKS);
  }

  @Test
  void missingKryoClassesCanBeSkipped() throws Exception {
    submit(
        "a",
        """
        {"topology.kryo.register": ["no.Such"], "topology.skip.missing.kryo.registrations": true}\
        """);
    assertThat(nimbus.getTopologySummaries()).hasSize(1);
  }

  @Test
  void unsupportedCallNamesItself() {
    assertThatThrownBy(() -> nimbus.getTopologyHistory(""))
        .hasMessageContaining("getTopologyHistory");
  }

  private void assertRefused(String conf, String message) {
    assertThatThrownBy(() -> submit("a", conf))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining(message);
    assertThat(cluster.jobs).isEmpty();
  }

  private List<String> errors(NumErrorsChoice choice) throws Exception {
    GetInfoOptions options = new GetInfoOptions();
    options.set_num_err_choice(choice);
    return nimbus.getTopologyInfoByNameWithOpts("a", options).get_errors().get("count").stream()
        .map(ErrorInfo::get_error)
        .toList();
  }

  private FakeJob submit(String name, String conf) throws Exception {
    nimbus.submitTopology(name, "", conf, builder.createTopology());
    return cluster.jobs.get(cluster.jobs.size() - 1);
  }

  private GaleNimbus nimbus(Map<String, Object> overrides) {
    return new GaleNimbus(cluster, ClassPath.INHERITED, Utils.readDefaultConfig(), overrides);
  }

  private static Map<String, Object> boltConf(FakeJob job) {
    return ConfigAssembly.componentConfs(job.submission.topology()).get("count");
  }
}
