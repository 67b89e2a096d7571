package dev.gale.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import dev.gale.plan.Plan;
import dev.gale.plan.StateLayout;
import dev.gale.plan.StatePlan;
import dev.gale.plan.Submission;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which topologies may write to Kafka exactly once. No component runs. */
class KafkaWritersTest {
  private final TopologyBuilder builder = new TopologyBuilder();
  private final Map<String, Object> conf = Utils.readDefaultConfig();

  @BeforeEach
  void readKafka() {
    conf.putAll(Map.of(Config.STORM_ID, "test-1-1", Config.TOPOLOGY_NAME, "test"));
    conf.put(GaleKeys.KAFKA_EXACTLY_ONCE, true);
    builder.setSpout("in", new KafkaSpout<>(KafkaSpoutConfig.builder("broker:1", "in").build()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsSubclassesAlsoInTheWrappersOfAStatefulTopology(boolean hasState) throws Exception {
    write(new Subclass(), "in");
    if (hasState) {
      builder.setBolt("state", new Stateful()).shuffleGrouping("in");
    }

    StatePlan state = plan().state();
    assertThat(state.kafkaWriters()).containsExactly("out");
    assertThat(state.managed()).contains("out").hasSize(hasState ? 2 : 1);
    assertThat(state.isCheckpointed()).isTrue();
  }

  @Test
  void recordsAreNotLeftBehindWhenTheSettingGoes() throws Exception {
    write(new KafkaBolt<>(), "in");
    StateLayout before = StateLayout.fromJson(StateLayout.of(plan()).toJson());
    conf.put(GaleKeys.KAFKA_EXACTLY_ONCE, false);
    Plan after = plan();

    assertThat(after.state().isCheckpointed()).isFalse();
    assertThatThrownBy(() -> before.checkSuccessor(StateLayout.of(after), Set.of()))
        .hasMessageContaining("--drop-state out");
  }

  @Test
  void refusesATopologyWithNoKafkaBolt() {
    builder.setBolt("count", new TestWordCounter()).shuffleGrouping("in");
    assertRefused("no bolt is or extends");
  }

  @Test
  void refusesSpoutsWithNoPosition() {
    builder.setSpout("words", new TestWordSpout());
    builder.setSpout(
        "lossy",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder("broker:1", "in")
                .setProcessingGuarantee(KafkaSpoutConfig.ProcessingGuarantee.AT_MOST_ONCE)
                .build()));
    builder.setBolt("out", new KafkaBolt<>()).shuffleGrouping("words").shuffleGrouping("lossy");
    assertRefused("'words' is not an at-least-once KafkaSpout", "'lossy' is not");
  }

  @Test
  void refusesWindowsBeforeTheBolt() {
    builder
        .setBolt("window", new Windowed().withTumblingWindow(BaseWindowedBolt.Count.of(2)))
        .shuffleGrouping("in");
    write(new KafkaBolt<>(), "window");
    assertRefused("'window' has windows");
  }

  @Test
  void refusesAcksThatWaitForNothing() {
    write(new KafkaBolt<>(), "in");
    conf.put(Config.TOPOLOGY_ACKER_EXECUTORS, 0);
    assertRefused("topology.acker.executors is 0");
  }

  @Test
  void refusesStormsOwnCheckpoints() {
    write(new KafkaBolt<>(), "in");
    builder.setBolt("state", new Stateful()).shuffleGrouping("in");
    conf.put(Config.TOPOLOGY_STATE_PROVIDER, InMemoryKeyValueStateProvider.class.getName());
    assertRefused("state provider");
  }

  @Test
  void refusesABoltThatOnlyHoldsOne() {
    write(new Holder(), "in");
    assertRefused("'out' holds a KafkaBolt");
  }

  private void write(IRichBolt bolt, String source) {
    builder.setBolt("out", bolt).shuffleGrouping(source);
  }

  private void assertRefused(String... causes) {
    assertThatThrownBy(this::plan)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(causes);
  }

  private Plan plan() throws InvalidTopologyException {
    StormTopology topology = builder.createTopology();
    StormCommon.allComponents(topology)
        .values()
        .forEach(
            component ->
                StormCommon.getComponentCommon(component).set_json_conf("{\"topology.tasks\": 1}"));
    return Plan.of(new Submission(conf, topology));
  }

  private static final class Subclass extends KafkaBolt<String, String> {}

  private static final class Stateful extends BaseStatefulBolt<KeyValueState<String, String>> {
    @Override
    public void initState(KeyValueState<String, String> state) {}

    @Override
    public void execute(Tuple input) {}
  }

  private static final class Windowed extends BaseWindowedBolt {
    @Override
    public void execute(TupleWindow window) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("message"));
    }
  }

  private static final class Holder extends BaseRichBolt {
    private final KafkaBolt<String, String> inner = new KafkaBolt<>();

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      inner.prepare(conf, context, out);
    }

    @Override
    public void execute(Tuple input) {
      inner.execute(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
