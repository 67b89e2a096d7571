package com.acme;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.KafkaSpout;
import org.apache.storm.kafka.SpoutConfig;
import org.apache.storm.kafka.ZkHosts;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.spout.MultiScheme;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Reads a topic with both Kafka spouts of Storm 1.2. Until it has crashed at the message "crash",
 * its bolt keeps the message "slow" pending. Arguments: ZooKeeper, topic, broker.
 */
@SuppressWarnings("deprecation") // storm-kafka was on its way out.
public final class Crasher {
  private static volatile boolean hasCrashed;

  private Crasher() {}

  public static void main(String[] args) throws Exception {
    SpoutConfig plain = new SpoutConfig(new ZkHosts(args[0]), args[1], "/offsets", args[1]);
    plain.scheme = new TwoTuples();
    plain.stateUpdateIntervalMs = 200;
    KafkaSpoutConfig<String, String> client =
        KafkaSpoutConfig.builder(args[2], args[1])
            .setProp("group.id", args[1])
            .setProp("fetch.max.wait.ms", "10")
            .setOffsetCommitPeriodMs(200)
            .build();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("plain", new TellingSpout(plain), 2);
    builder.setSpout("client", new TellingClient(client), 3);
    builder.setBolt("print", new Printer()).shuffleGrouping("plain").shuffleGrouping("client");
    Config conf = new Config();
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

  private static final class TellingClient
      extends org.apache.storm.kafka.spout.KafkaSpout<String, String> {
    TellingClient(KafkaSpoutConfig<String, String> config) {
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
    public Iterable<List<Object>> deserialize(ByteBuffer message) {
      String text = StandardCharsets.UTF_8.decode(message).toString();
      return Arrays.<List<Object>>asList(new Values(text, "first"), new Values(text, "second"));
    }

    @Override
    public Fields getOutputFields() {
      return new Fields("value", "part");
    }
  }

  private static final class Printer extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private transient OutputCollector out;
    private transient KeyValueState<String, Integer> counts;

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      counts = state;
    }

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
        String key =
            (input.contains("part") ? input.getStringByField("part") : "client") + " " + text;
        counts.put(key, counts.get(key, 0) + 1);
        System.out.println("read " + key + (counts.get(key) == 1 ? "" : " again"));
        out.ack(input);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
