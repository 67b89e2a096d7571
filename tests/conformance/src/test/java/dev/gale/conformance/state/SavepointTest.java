package dev.gale.conformance.state;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import dev.gale.nimbus.calls.GaleCall;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Engine.NOT_ON_STORM)
class SavepointTest extends ConformanceTest {
  private static final String FROM = "gale.from.savepoint";

  private final Probe<String> outcomes = new Probe<>();
  private final Probe<String> windows = new Probe<>();
  private final Tallying bolt = new Tallying();

  /** Reports each window's numbers and whether their sender is known, after how many there were. */
  private static final class Listing
      extends BaseStatefulWindowedBolt<KeyValueState<String, Integer>> {
    private final Probe<String> windows;
    private transient KeyValueState<String, Integer> state;
    private transient TopologyContext context;

    Listing(Probe<String> windows) {
      this.windows = windows;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.context = context;
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      this.state = state;
    }

    @Override
    public void execute(TupleWindow window) {
      List<String> tuples = new ArrayList<>();
      window
          .getIter()
          .forEachRemaining(
              tuple ->
                  tuples.add(
                      context.getComponentId(tuple.getSourceTask())
                          + " "
                          + tuple.getValueByField("n")));
      state.put("windows", state.get("windows", 0) + 1);
      windows.add(state.get("windows") + ": " + tuples);
    }
  }

  /** An extra component shifts every other's task ids. */
  private StormTopology topology(int first, int count, int tallyTasks, boolean hasExtra) {
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout(
        "spout",
        Spouts.idle()
            .fields("n", "digit")
            .times(count, (task, n) -> task.out().emit(new Values(first + n, (first + n) % 10), n))
            .outcomesTo(outcomes));
    topology.setBolt("tally", bolt, tallyTasks).fieldsGrouping("spout", new Fields("digit"));
    topology
        .setBolt("window", new Listing(windows).withTumblingWindow(Count.of(4)).withPersistence())
        .globalGrouping("spout");
    if (hasExtra) {
      topology.setBolt("an extra", Bolts.acking(), 3).shuffleGrouping("spout");
    }
    return topology.createTopology();
  }

  private void assertGoesOnAfterThirtyNumbers() {
    assertThat(bolt.restored.await(10))
        .containsExactlyInAnyOrderElementsOf(Tallying.stateAfter(30));
    windows.awaitValue("8: [spout 28, spout 29, spout 30, spout 31]");
  }

  @Test
  void restoreSurvivesShiftedTaskIdsAndRefusesWhatItWouldMisroute() throws Exception {
    String name = freshName();
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    StormSubmitter.submitTopology(name, conf, topology(0, 30, 3, false));
    String id = nimbus().getTopologySummaryByName(name).get_id();
    outcomes.await(30);
    String savepoint =
        GaleCall.send(nimbus(), GaleCall.Kind.KILL_WITH_SAVEPOINT, name, Map.of()).text("path");
    conf.put(FROM, savepoint);
    Path metadata = Path.of(savepoint.replaceFirst("^file:", ""), "_metadata");
    byte[] whole = Files.readAllBytes(metadata);
    byte[] altered = whole.clone();
    altered[whole.length / 2] ^= 1;
    Files.write(metadata, altered);
    assertThatThrownBy(() -> submit(name, topology(30, 2, 3, true), null))
        .hasMessageContaining("_metadata does not match its checksum");
    Files.write(metadata, whole);

    assertThatThrownBy(() -> submit(name, topology(30, 2, 4, true), null))
        .hasMessageContainingAll(
            "'tally' would be misrouted", "had 3 tasks and would have 4", "--drop-state tally");

    RunningTopology restored = submit(name, topology(30, 2, 3, true), null);
    assertGoesOnAfterThirtyNumbers();
    assertThat(restored.info().get_id()).isEqualTo(id);

    conf.put("gale.drop.state", List.of("tally"));
    submit(freshName(), topology(40, 2, 4, false), null);
    windows.awaitValue("8: [spout 28, spout 29, spout 40, spout 41]");
    eventually(
        () -> assertThat(bolt.hooks.values()).filteredOn("initState"::equals).hasSize(3 + 3 + 4));
    assertThat(bolt.restored.values()).hasSize(10);
  }

  /** Users have savepoints of each of these formats, so none may be removed or written anew. */
  @ParameterizedTest
  @ValueSource(strings = "format-1")
  void savepointOfAnEarlierReleaseRestoresWhole(String format) throws Exception {
    conf.put(
        FROM,
        Path.of("../formats/src/test/fixtures", format, "small-savepoint")
            .toAbsolutePath()
            .normalize()
            .toString());
    submit(freshName(), topology(30, 2, 3, true), null);

    assertGoesOnAfterThirtyNumbers();
  }
}
