package dev.gale.nimbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.control.WorkerReport;
import dev.gale.nimbus.calls.StartingState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@code gale upgrade} says has become of the state. */
class UpgradeOutcomeTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();

  private static final class Keeper extends BaseStatefulBolt<KeyValueState<String, Long>> {
    @Override
    public void initState(KeyValueState<String, Long> state) {}

    @Override
    public void execute(Tuple input) {}
  }

  public static final class Elsewhere extends InMemoryKeyValueStateProvider {}

  @AfterEach
  void stop() {
    nimbus.close();
  }

  @Test
  void tellsKeptDroppedAndNewStateApart() throws Exception {
    assertThat(
            upgrade(
                stateful("kept", "reset", "gone"),
                stateful("kept", "reset", "new"),
                "reset",
                "gone"))
        .containsExactly(
            "Kept the state of 'kept', from savepoint",
            "Dropped the state of 'gone', 'reset', as --drop-state asked.",
            "Started 'new' empty, with no saved state to take.");
  }

  @Test
  void firstStatefulBoltStartsEmpty() throws Exception {
    assertThat(upgrade(stateful(), stateful("new")))
        .containsExactly("Started 'new' empty, with no saved state to take.");
  }

  @Test
  void saysThatMemoryIsGoneWhereNoStateIsManaged() throws Exception {
    assertThat(upgrade(stateful(), stateful()))
        .singleElement()
        .asString()
        .contains("no managed state", "in memory is gone");
  }

  @Test
  void refusesToShiftTheTaskIdsThatAProviderFilesStateUnder() throws Exception {
    StormTopology withProvider = withProvider(Elsewhere.class);
    assertThat(upgrade(withProvider, withProvider)).hasSize(1);
    String moreWorkers =
        "{\"gale.upgrade\": \"a\", \"gale.upgrade.wait.secs\": 0, \"topology.workers\": 2}";

    assertThatThrownBy(() -> nimbus.submitTopology("a", "", moreWorkers, withProvider))
        .hasMessageContainingAll("'kept'", "from [3] to [4]", "topology.acker.executors at 1");
  }

  @Test
  void taskIdsMayShiftWhereTheProviderKeepsStateInMemory() throws Exception {
    StormTopology next = withProvider(InMemoryKeyValueStateProvider.class);
    next.put_to_bolts("earlier", next.get_bolts().get("kept").deepCopy());

    assertThat(upgrade(withProvider(InMemoryKeyValueStateProvider.class), next)).hasSize(1);
  }

  private static StormTopology withProvider(Class<?> provider) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder
        .setBolt("kept", new Keeper())
        .shuffleGrouping("words")
        .addConfiguration(Config.TOPOLOGY_STATE_PROVIDER, provider.getName());
    return builder.createTopology();
  }

  private List<String> upgrade(StormTopology from, StormTopology to, String... dropped)
      throws Exception {
    WorkerReport opened =
        new WorkerReport(
            0, "", 0, Map.of(), Map.of(), true, true, 0, Map.of(), 0, null, null, null);
    cluster.afterDeploy = job -> job.reports.add(opened.toBytes());
    nimbus.submitTopology("a", "", "{}", from);
    StartingState before = StartingState.ask(nimbus, "a");
    String conf =
        "{\"gale.upgrade\": \"a\", \"gale.upgrade.wait.secs\": 0, \"gale.drop.state\": %s}";
    nimbus.submitTopology("a", "", conf.formatted(JSONValue.toJSONString(List.of(dropped))), to);
    return StartingState.ask(nimbus, "a").afterUpgradeOf(before, List.of(dropped));
  }

  private static StormTopology stateful(String... bolts) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    Stream.of(bolts).forEach(id -> builder.setBolt(id, new Keeper()).shuffleGrouping("words"));
    return builder.createTopology();
  }
}
