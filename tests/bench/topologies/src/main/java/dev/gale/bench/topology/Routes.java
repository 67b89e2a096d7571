package dev.gale.bench.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Shapes whose tuples spread unevenly, meet again or go round. */
final class Routes {
  private static final int WIDTH = 4;
  private static final long HOPS = 3;
  private static final String AGAIN = "again";

  private Routes() {}

  static StormTopology skewedKeys() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new PayloadSpout(true, PayloadSpout.Payload.SKEWED_KEY), 1);
    builder
        .setBolt("relay", new RelayBolt(), WIDTH)
        .fieldsGrouping("source", new Fields(NumberSpout.KEY));
    return withSink(builder, List.of("relay"));
  }

  static StormTopology oneSlowTask() {
    TopologyBuilder builder = withSource();
    builder.setBolt("relay", new FirstIsSlow(), WIDTH).shuffleGrouping("source");
    return withSink(builder, List.of("relay"));
  }

  static StormTopology fanOutAndIn() {
    TopologyBuilder builder = withSource();
    List<String> branches = new ArrayList<>();
    for (int i = 0; i < WIDTH; i++) {
      branches.add("branch-" + i);
      builder.setBolt(branches.get(i), new Filter(i), 1).shuffleGrouping("source");
    }
    return withSink(builder, branches);
  }

  static StormTopology cycle() {
    TopologyBuilder builder = withSource();
    builder.setBolt("loop", new Loop(), 2).shuffleGrouping("source").shuffleGrouping("loop", AGAIN);
    return withSink(builder, List.of("loop"));
  }

  private static TopologyBuilder withSource() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new SequenceSpout(true), 1);
    return builder;
  }

  private static StormTopology withSink(TopologyBuilder builder, List<String> inputs) {
    inputs.forEach(builder.setBolt("sink", NumberSink.counting(), 1)::shuffleGrouping);
    return builder.createTopology();
  }

  private static final class FirstIsSlow extends RelayBolt {
    private boolean isSlow;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      super.prepare(conf, context, collector);
      isSlow = context.getThisTaskIndex() == 0;
    }

    @Override
    public void execute(Tuple input) {
      if (isSlow) {
        Utils.sleep(1);
      }
      super.execute(input);
    }
  }

  /** Gets every number, and passes on its own part of them. */
  private static final class Filter extends RelayBolt {
    private final int remainder;

    Filter(int remainder) {
      this.remainder = remainder;
    }

    @Override
    public void execute(Tuple input) {
      if (input.getLong(1) % WIDTH == remainder) {
        super.execute(input);
      } else {
        collector.ack(input);
      }
    }
  }

  private static final class Loop extends RelayBolt {
    @Override
    public void execute(Tuple input) {
      long hops = input.size() > 2 ? input.getLong(2) : 0;
      if (hops < HOPS) {
        collector.emit(AGAIN, input, new Values(input.getValue(0), input.getLong(1), hops + 1));
        collector.ack(input);
      } else {
        super.execute(input);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      super.declareOutputFields(declarer);
      declarer.declareStream(AGAIN, new Fields(NumberSpout.KEY, "number", "hops"));
    }
  }
}
