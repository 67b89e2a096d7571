package dev.gale.conformance.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;

class StatefulBoltTest extends ConformanceTest {

  private static final class Summing extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private final Probe<Integer> committed;
    private transient KeyValueState<String, Integer> state;
    private transient OutputCollector out;

    Summing(Probe<Integer> committed) {
      this.committed = committed;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put("sum", state.get("sum", 0) + input.getInteger(0));
      out.ack(input);
    }

    @Override
    public void preCommit(long transaction) {
      committed.add(state.get("sum", 0));
    }
  }

  @Test
  void inputsAreAckedOnceTheirStateIsCommitted() throws Exception {
    Probe<Integer> committed = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    // Storm's checkpoint tuples hold an enum that it does not register.
    conf.setFallBackOnJavaSerialization(true);
    builder.setSpout("spout", Spouts.tracked(100).outcomesTo(outcomes));
    builder.setBolt("relay", Bolts.relaying(), 2).shuffleGrouping("spout");
    builder.setBolt("sum", new Summing(committed)).globalGrouping("relay");
    submit();

    assertThat(outcomes.await(100)).containsExactlyInAnyOrderElementsOf(Spouts.acks(100));
    assertThat(committed.values()).last().isEqualTo(4950);
  }
}
