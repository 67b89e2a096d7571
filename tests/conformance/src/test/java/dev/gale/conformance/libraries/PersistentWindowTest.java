package dev.gale.conformance.libraries;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Test;

class PersistentWindowTest extends ConformanceTest {
  /** Reports each window's numbers, after how many windows there have been. */
  private static final class Listing
      extends BaseStatefulWindowedBolt<KeyValueState<String, Integer>> {
    private final Probe<String> windows;
    private transient KeyValueState<String, Integer> state;

    Listing(Probe<String> windows) {
      this.windows = windows;
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      this.state = state;
    }

    @Override
    public void execute(TupleWindow window) {
      List<Object> numbers = new ArrayList<>();
      window.getIter().forEachRemaining(tuple -> numbers.add(tuple.getValueByField("n")));
      state.put("windows", state.get("windows", 0) + 1);
      windows.add(state.get("windows") + ": " + numbers);
    }
  }

  private RunningTopology run(int first, int count, Probe<String> windows) throws TException {
    Probe<String> outcomes = new Probe<>();
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout(
        "spout",
        Spouts.idle()
            .times(count, (task, n) -> task.out().emit(new Values(first + n), n))
            .outcomesTo(outcomes));
    topology
        .setBolt("window", new Listing(windows).withTumblingWindow(Count.of(4)).withPersistence())
        .globalGrouping("spout");
    RunningTopology running = submit(freshName(), topology.createTopology(), null);
    assertThat(outcomes.await(count)).containsExactlyInAnyOrderElementsOf(Spouts.acks(count));
    return running;
  }

  @Test
  void halfFullWindowAndItsStateComeBackFromTheUsersProvider() throws Exception {
    Probe<String> windows = new Probe<>();
    Probe<StoredStateProvider.Commit> commits = new Probe<>();
    StoredStateProvider.useIn(conf, commits);
    conf.setNumAckers(1);

    RunningTopology first = run(0, 6, windows);
    first.kill(0);
    eventually(() -> assertThat(first.isListed()).isFalse());
    commits.awaitStandstill();
    run(6, 2, windows);

    assertThat(windows.values()).containsExactly("1: [0, 1, 2, 3]", "2: [4, 5, 6, 7]");
    assertThat(commits.values())
        .extracting(StoredStateProvider.Commit::namespace)
        .contains("$checkpointspout-1", "window-4");
  }
}
