package com.acme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.Testing;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.testing.MkTupleParam;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.testing.FeederBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Tests as users write them, on one cluster in real time. They know nothing of Gale. */
@Timeout(240)
class LocalClusterTest {
  private static final Duration DEADLINE = Duration.ofMinutes(2);
  private static final Queue<Object> SEEN = new ConcurrentLinkedQueue<>();
  private static LocalCluster cluster;
  private static volatile Map<String, Object> boltsConf;

  @BeforeAll
  static void start() throws Exception {
    cluster = new LocalCluster();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
    assertThat(NimbusClient.isLocalOverride()).isFalse();
  }

  private static final class Witness extends Parts.Base {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector given) {
      boltsConf = conf;
    }

    @Override
    public void execute(Tuple input) {
      SEEN.add(input.getValue(0));
    }

    @Override
    public void cleanup() {
      SEEN.add("cleanup");
    }
  }

  @Test
  void topologySharesStaticsHasLocalSettingsAndEndsWhenClosed() throws Exception {
    FeederSpout feeder = new FeederSpout(new Fields("word"));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", feeder);
    builder.setBolt("witness", new Witness()).shuffleGrouping("words");
    StormTopology topology = builder.createTopology();
    Config conf = new Config();
    conf.put(Config.TOPOLOGY_KRYO_REGISTER, List.of("no.such.Class"));
    Object unserializable = new Object();

    try (LocalCluster.LocalTopology running = cluster.submitTopology("plain", conf, topology);
        NimbusClient client = NimbusClient.Builder.withConf(conf).build()) {
      feeder.feedNoWait(new Values(unserializable), 1);
      await().atMost(DEADLINE).until(() -> SEEN.contains(unserializable));
      assertThat(boltsConf)
          .containsEntry(Config.STORM_CLUSTER_MODE, "local")
          .containsEntry(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true)
          .containsEntry(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 50);
      assertThat(cluster.getDaemonConf().get(Config.STORM_ZOOKEEPER_PORT)).isInstanceOf(Long.class);
      assertThat(running.get_bolts()).containsOnlyKeys("witness");
      assertThat(client.getClient().getTopologySummaryByName("plain").get_status())
          .isEqualTo("ACTIVE");
      Nimbus nimbus = cluster.getNimbus();
      assertThat(nimbus.getTopologySummaryByName("plain").get_name()).isEqualTo("plain");
      assertThatThrownBy(() -> cluster.submitTopology("plain", conf, topology))
          .isInstanceOf(AlreadyAliveException.class);
      assertThatThrownBy(() -> cluster.activate("other")).isInstanceOf(NotAliveException.class);
      assertThatThrownBy(() -> cluster.submitTopology("odd", Map.of("k", new Object()), topology))
          .isInstanceOf(IllegalArgumentException.class);
    }
    await().atMost(DEADLINE).until(() -> SEEN.contains("cleanup"));
  }

  @Test
  void completeTopologyReturnsWhatMockedSourcesCauseEvenUnanchored() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 2);
    builder.setBolt("careless", new Parts.Careless()).shuffleGrouping("words");
    builder
        .setBolt("count", new TestWordCounter(), 3)
        .fieldsGrouping("careless", new Fields("word"));
    assertThatThrownBy(() -> Testing.completeTopology(cluster, builder.createTopology()))
        .hasMessageContaining("CompletableSpout");

    MockedSources sources = new MockedSources();
    sources.addMockData("words", new Values("a"), new Values("b"), new Values("a"));
    CompleteTopologyParam options = new CompleteTopologyParam();
    options.setMockedSources(sources);
    options.setTopologyName("complete");
    options.setStormConf(Map.of(Config.TOPOLOGY_WORKERS, 2));
    options.setTimeoutMs((int) DEADLINE.toMillis());
    var results = Testing.completeTopology(cluster, builder.createTopology(), options);

    List<List<Object>> counts = Testing.readTuples(results, "count");
    List<List<Object>> expected = List.of(List.of("a", 2), List.of("b", 1), List.of("a", 1));
    assertThat(counts).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Testing.multiseteq(expected, counts)).isTrue();
    assertThat(Testing.multiseteq(List.of(1, 1, 2), List.of(1, 2, 2))).isFalse();
    assertThat(Testing.readTuples(results, "words")).hasSize(3);
    assertThat(Testing.readTuples(results, "words", "other")).isEmpty();
  }

  @Test
  void tridentHasAZooKeeperAndAnswersThroughLocalDrpc() throws Exception {
    try (LocalDRPC drpc = new LocalDRPC(cluster.getMetricRegistry())) {
      FeederBatchSpout feeder = new FeederBatchSpout(List.of("word"));
      TridentTopology trident = new TridentTopology();
      TridentState counts =
          trident
              .newStream("words", feeder)
              .groupBy(new Fields("word"))
              .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("n"));
      trident
          .newDRPCStream("count", drpc)
          .groupBy(new Fields("args"))
          .stateQuery(counts, new Fields("args"), new MapGet(), new Fields("n"));

      try (var unused = cluster.submitTopology("trident", new Config(), trident.build())) {
        feeder.feed(List.of(new Values("a"), new Values("b"), new Values("a")));
        assertThat(drpc.execute("count", "a")).isEqualTo("[[\"a\",2]]");
      }
    }
  }

  @Test
  void testTupleHasDefaultOrGivenNames() {
    Tuple plain = Testing.testTuple(new Values("a", 2));
    assertThat(plain.getIntegerByField("field2")).isEqualTo(2);
    assertThat(plain.getSourceComponent()).isEqualTo("component");
    assertThat(plain.getSourceStreamId()).isEqualTo("default");

    MkTupleParam options = new MkTupleParam();
    options.setComponent("users");
    options.setStream("new");
    options.setFields("name");
    Tuple named = Testing.testTuple(new Values("ann"), options);
    assertThat(named.getStringByField("name")).isEqualTo("ann");
    assertThat(named.getSourceGlobalStreamId().toString()).contains("users", "new");
  }
}
