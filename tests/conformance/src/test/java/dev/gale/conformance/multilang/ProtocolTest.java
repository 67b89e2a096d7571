package dev.gale.conformance.multilang;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Script;
import dev.gale.conformance.kit.ScriptedBolt;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.metric.api.rpc.IShellMetric;
import org.apache.storm.task.TopologyContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every message of the multilang protocol, through Storm's own adapter scripts. */
@SuppressWarnings("deprecation") // Only metrics v1 are open to a child.
class ProtocolTest extends ConformanceTest {
  private record Metric(Probe<Object> calls) implements IShellMetric {
    @Override
    public void updateMetricFromRPC(Object value) {
      calls.add(value);
    }

    @Override
    public Object getValueAndReset() {
      return null;
    }
  }

  @ParameterizedTest
  @CsvSource({"python3, protocol.py", "node, protocol.js"})
  void spoutAndBoltInAnotherLanguage(String interpreter, String script) throws Exception {
    Probe<String> log = ChildLog.install(conf);
    Probe<Object> metricCalls = new Probe<>();
    Probe<Delivery> direct = new Probe<>();
    Script<TopologyContext> addMetric =
        context -> context.registerMetric("calls", new Metric(metricCalls), 60);
    ChildBolt bolt = new ChildBolt(interpreter, script, "bolt").afterLaunch(addMetric);
    bolt.setEnv(Map.of("VARIABLE", "from setEnv"));
    conf.put("setting", "from the config");
    conf.setNumAckers(1);
    conf.setFallBackOnJavaSerialization(
        true); // Storm registers no class for JSON's lists and maps.
    // Tasks are numbered by name: the acker 1, bolt 2, direct 3 and 4, sink 5, spout 6.
    builder.setSpout("spout", new ChildSpout(interpreter, script, "spout").afterLaunch(addMetric));
    builder
        .setBolt("bolt", bolt)
        .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1)
        .shuffleGrouping("spout");
    builder.setBolt("sink", ackingOnly("acked")).shuffleGrouping("bolt");
    builder
        .setBolt("direct", Bolts.recording(direct), 2)
        .directGrouping("spout", "direct")
        .directGrouping("bolt", "direct");
    expectErrors();
    RunningTopology topology = submit();

    eventually(
        () ->
            assertThat(log.values())
                .containsOnly(
                    "INFO spout: activated",
                    "INFO spout: sent to [2]",
                    "INFO spout: ack acked",
                    "INFO spout: fail failed downstream",
                    "INFO spout: fail failed here",
                    "INFO spout: ack unanchored",
                    "INFO bolt: task 2, from the config, from setEnv",
                    "INFO bolt: from the jar",
                    "INFO bolt: executable: false",
                    "WARN bolt: from spout 6, sent to [5]",
                    "INFO bolt: tick"));
    List<Object> json = Arrays.asList("\u00e9\nend\n", 1.5, true, null, Map.of("list", List.of(7)));
    assertThat(direct.await(2))
        .extracting(Delivery::task, delivery -> delivery.values().get(0))
        .containsExactlyInAnyOrder(tuple(4, "from the spout"), tuple(4, json));
    assertThat(metricCalls.await(2)).containsExactlyInAnyOrder("spout", "bolt");
    for (String component : List.of("spout", "bolt")) {
      topology.awaitError(component, "Shell Process Exception: the " + component + " complains");
      assertThat(topology.errorsOf(component)).hasSize(1);
    }

    topology.deactivate();
    log.awaitValue("INFO spout: deactivated");
  }

  private static ScriptedBolt ackingOnly(String word) {
    return new ScriptedBolt(
        (task, input) -> {
          if (input.getString(0).equals(word)) {
            task.out().ack(input);
          } else {
            task.out().fail(input);
          }
        });
  }
}
