package dev.gale.conformance.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Test;

class WindowedBoltTest extends ConformanceTest {

  private static final class Summing extends BaseWindowedBolt {
    private transient OutputCollector out;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void execute(TupleWindow window) {
      out.emit(new Values(window.get().stream().mapToInt(input -> input.getInteger(0)).sum()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("sum"));
    }
  }

  @Test
  void slidingCountWindowEmitsItsSumsAndAcksWhatExpires() throws Exception {
    Probe<Delivery> sums = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    builder.setSpout("spout", Spouts.tracked(8).outcomesTo(outcomes));
    builder
        .setBolt(
            "window",
            new Summing().withWindow(BaseWindowedBolt.Count.of(4), BaseWindowedBolt.Count.of(2)))
        .globalGrouping("spout");
    builder.setBolt("sink", Bolts.recording(sums)).globalGrouping("window");
    submit();

    assertThat(sums.await(4)).extracting(Delivery::number).containsExactly(1, 6, 14, 22);
    assertThat(outcomes.awaitSettled(4)).containsExactlyInAnyOrderElementsOf(Spouts.acks(4));
  }
}
