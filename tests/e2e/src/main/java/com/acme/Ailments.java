package com.acme;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Submits a topology for each argument, which names it and says what is wrong with it. */
public final class Ailments {
  private Ailments() {}

  public static void main(String[] names) throws Exception {
    for (String name : names) {
      Config conf = new Config();
      conf.setMaxSpoutPending(100);
      conf.put("db.password", "hunter2");
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout("source", new Source(name.equals("unopened")));
      builder.setBolt("relay", new Relay(0)).shuffleGrouping("source");
      switch (name) {
        case "hanging" ->
            builder.setBolt("last", new Relay(Long.MAX_VALUE)).shuffleGrouping("relay");
        case "chained" ->
            builder
                .setBolt("last", new Relay(200))
                .shuffleGrouping("relay")
                .addConfiguration("gale.chain", true);
        case "forgetful" -> {
          conf.setMessageTimeoutSecs(2);
          builder.setBolt("last", new Forgetful()).shuffleGrouping("relay");
        }
        case "complaining" -> builder.setBolt("last", new Complaining()).shuffleGrouping("relay");
        case "unsaveable" -> {
          conf.put("gale.checkpoint.acks", true);
          builder.setBolt("last", new Relay(Long.MAX_VALUE)).shuffleGrouping("relay");
        }
        case "stateful" -> builder.setBolt("last", new Count()).shuffleGrouping("relay");
        default -> {}
      }
      StormSubmitter.submitTopology(name, conf, builder.createTopology());
    }
  }

  private static final class Source extends BaseRichSpout {
    private final boolean cannotOpen;
    private transient SpoutOutputCollector collector;
    private long next;

    Source(boolean cannotOpen) {
      this.cannotOpen = cannotOpen;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      if (cannotOpen) {
        throw new IllegalStateException("no database takes " + conf.get("db.password"));
      }
      this.collector = collector;
    }

    @Override
    public void nextTuple() {
      Utils.sleep(20);
      collector.emit(new Values(next), next++);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number"));
    }
  }

  private static final class Relay extends BaseBasicBolt {
    private final long millis;

    Relay(long millis) {
      this.millis = millis;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (millis > 0) {
        callTheDatabase();
      }
      collector.emit(new Values(input.getValue(0)));
    }

    private void callTheDatabase() {
      try {
        Thread.sleep(millis);
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number"));
    }
  }

  private static final class Complaining extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (input.getLong(0) % 100 == 0) {
        collector.reportError(new IllegalStateException("No price for " + input.getLong(0)));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class Forgetful extends BaseRichBolt {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {}

    @Override
    public void execute(Tuple input) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  @SuppressWarnings("NullAway.Init") // Storm calls initState before execute.
  private static final class Count extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private transient OutputCollector collector;
    private transient KeyValueState<String, Long> state;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put("count", state.get("count", 0L) + 1);
      collector.ack(input);
    }
  }
}
