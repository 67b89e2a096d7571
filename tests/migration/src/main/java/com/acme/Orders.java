package com.acme;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * A topology with each kind of bolt that a comparison must tell apart. Its spout commits whatever
 * is acked or not. Arguments: the broker, and the file that 'archive' writes. A third asks for
 * local mode.
 */
public final class Orders {
  public static final String NAME = "orders";

  private Orders() {}

  private interface Step extends Serializable {
    Object apply(String customer, Map<String, Object> conf) throws IOException;
  }

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "kafka",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(args[0], NAME)
                .setProp("group.id", NAME)
                .setProcessingGuarantee(KafkaSpoutConfig.ProcessingGuarantee.AT_MOST_ONCE)
                .setTupleTrackingEnforced(true)
                .build()));
    Map.of(
            "upper", new Upper(),
            "clock", new Clock(),
            "planted", new Planted(),
            "archive", new Archive(args[1]),
            "notify", new Notify())
        .forEach(
            (id, step) ->
                builder
                    .setBolt(id, new StepBolt(step), 2)
                    .fieldsGrouping("kafka", new Fields("key")));
    if (args.length > 2) {
      // By name, as storm-server is not on this module's class path.
      Class.forName("org.apache.storm.LocalCluster").getConstructor().newInstance();
    }
    StormSubmitter.submitTopology(NAME, Map.of(), builder.createTopology());
    Files.writeString(Path.of(args[1]), "main went on");
  }

  private record Upper() implements Step {
    @Override
    public Object apply(String customer, Map<String, Object> conf) {
      return customer.toUpperCase(Locale.ROOT);
    }
  }

  private record Clock() implements Step {
    @Override
    public Object apply(String customer, Map<String, Object> conf) {
      return System.currentTimeMillis();
    }
  }

  private record Planted() implements Step {
    @Override
    public Object apply(String customer, Map<String, Object> conf) {
      return customer.equals("c7") && conf.containsKey("topology.gale.origins") ? "wrong" : "right";
    }
  }

  private record Archive(String file) implements Step {
    @Override
    public Object apply(String customer, Map<String, Object> conf) throws IOException {
      return Files.writeString(Path.of(file), customer).toString();
    }
  }

  private record Notify() implements Step {
    @Override
    public Object apply(String customer, Map<String, Object> conf) throws IOException {
      try (Socket unconnected = new Socket()) {
        return unconnected.isConnected();
      }
    }
  }

  private static final class StepBolt extends BaseBasicBolt {
    private final Step step;
    private transient Map<String, Object> conf = Map.of();

    StepBolt(Step step) {
      this.step = step;
    }

    @Override
    public void prepare(Map<String, Object> topologyConf, TopologyContext context) {
      conf = topologyConf;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      String customer = input.getStringByField("key");
      try {
        collector.emit(new Values(customer, step.apply(customer, conf)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("customer", "result"));
    }
  }
}
