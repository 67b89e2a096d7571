package com.acme;

import backtype.storm.Config;
import backtype.storm.StormSubmitter;
import backtype.storm.spout.MultiScheme;
import backtype.storm.task.OutputCollector;
import backtype.storm.task.TopologyContext;
import backtype.storm.topology.OutputFieldsDeclarer;
import backtype.storm.topology.TopologyBuilder;
import backtype.storm.topology.base.BaseRichBolt;
import backtype.storm.tuple.Fields;
import backtype.storm.tuple.Tuple;
import backtype.storm.tuple.Values;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import storm.kafka.KafkaSpout;
import storm.kafka.SpoutConfig;
import storm.kafka.ZkHosts;

/**
 * Reads a topic with the spout of storm-kafka 0.9. Until it has crashed at the message "crash", its
 * bolt keeps the message "slow" pending. Arguments: ZooKeeper, topic.
 */
public final class Crasher {
  private static volatile boolean hasCrashed;

  private Crasher() {}

  public static void main(String[] args) throws Exception {
    SpoutConfig plain = new SpoutConfig(new ZkHosts(args[0]), args[1], "/offsets", args[1]);
    plain.scheme = new TwoTuples();
    plain.stateUpdateIntervalMs = 200;
    plain.forceFromStart = true;
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("plain", new TellingSpout(plain), 2);
    builder.setBolt("print", new Printer()).shuffleGrouping("plain");
    Config conf = new Config();
    conf.put("gale.checkpoint.acks", true);
    conf.setMessageTimeoutSecs(600);
    conf.put("topology.state.checkpoint.interval.ms", 200);
    StormSubmitter.submitTopology("crasher", conf, builder.createTopology());
  }

  private static final class TellingSpout extends KafkaSpout {
    TellingSpout(SpoutConfig config) {
      super(config);
    }

    @Override
    public void ack(Object id) {
      super.ack(id);
      System.out.println("acked");
    }
  }

  private static final class TwoTuples implements MultiScheme {
    @Override
    public Iterable<List<Object>> deserialize(byte[] message) {
      String text = new String(message, StandardCharsets.UTF_8);
      return Arrays.<List<Object>>asList(new Values(text, "first"), new Values(text, "second"));
    }

    @Override
    public Fields getOutputFields() {
      return new Fields("value", "part");
    }
  }

  private static final class Printer extends BaseRichBolt {
    private transient OutputCollector out;

    @Override
    @SuppressWarnings("rawtypes")
    public void prepare(Map conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void execute(Tuple input) {
      String text = input.getStringByField("value");
      if (!hasCrashed && text.equals("crash")) {
        hasCrashed = true;
        throw new IllegalStateException("This bolt was asked to crash");
      }
      if (hasCrashed || !text.equals("slow")) {
        System.out.println("read " + input.getStringByField("part") + " " + text);
        out.ack(input);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
