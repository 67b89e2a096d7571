package dev.gale.bench.topology;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Shapes that nothing in Gale was tuned on. */
final class Junctions {
  private static final List<String> LEVELS = List.of("debug", "info", "error");

  private Junctions() {}

  /** Two branches each get every tuple, and a join pairs them again by their number. */
  static StormTopology join() {
    Fields number = new Fields("number");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new SequenceSpout(true), 1);
    builder.setBolt("left", new RelayBolt(), 2).shuffleGrouping("source");
    builder.setBolt("right", new RelayBolt(), 1).shuffleGrouping("source");
    builder
        .setBolt("join", new Join(), 2)
        .fieldsGrouping("left", number)
        .fieldsGrouping("right", number);
    builder.setBolt("sink", NumberSink.counting(), 1).globalGrouping("join");
    return builder.createTopology();
  }

  /** A router reads fields by name, and sends each tuple down one of three named streams. */
  static StormTopology namedStreams() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new SequenceSpout(true), 2);
    builder.setBolt("router", new Router(), 3).localOrShuffleGrouping("source");
    LEVELS.forEach(
        level ->
            builder
                .setBolt(level, NumberSink.counting(), 2)
                .fieldsGrouping("router", level, new Fields(NumberSpout.KEY)));
    return builder.createTopology();
  }

  private static final class Join extends RelayBolt {
    private final Map<Long, Tuple> waiting = new HashMap<>();

    @Override
    public void execute(Tuple input) {
      Tuple other = waiting.remove(input.getLong(1));
      if (other == null) {
        waiting.put(input.getLong(1), input);
      } else {
        collector.emit(List.of(other, input), new Values(input.getValue(0), other.getLong(1)));
        collector.ack(other);
        collector.ack(input);
      }
    }
  }

  private static final class Router extends ReportingBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      Long number = input.getLongByField("number");
      collector.emit(
          LEVELS.get((int) (number % LEVELS.size())),
          new Values(input.getStringByField(NumberSpout.KEY), number));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      LEVELS.forEach(level -> declarer.declareStream(level, NumberSpout.FIELDS));
    }
  }
}
