package dev.gale.nimbus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.control.WorkerReport;
import dev.gale.nimbus.calls.StartingState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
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
