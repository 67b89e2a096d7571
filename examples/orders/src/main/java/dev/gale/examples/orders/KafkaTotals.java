package dev.gale.examples.orders;

import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.mapper.TupleToKafkaMapper;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Submits a topology that writes made-up orders to Kafka, and one that adds them up from there. */
public final class KafkaTotals {
  private static final String ORDERS = "example-orders";
  private static final String TOTALS = "example-totals";

  private KafkaTotals() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 1) {
      System.err.println("Name the Kafka brokers, such as localhost:9092.");
      System.exit(2);
    }
    String brokers = args[0];

    TopologyBuilder feed = new TopologyBuilder();
    feed.setSpout("orders", new OrderSpout());
    feed.setBolt("write", writer(brokers, ORDERS)).shuffleGrouping("orders");
    StormSubmitter.submitTopology("order-feed", new Config(), feed.createTopology());

    TopologyBuilder totals = Totals.of(reader(brokers));
    totals.setBolt("write", writer(brokers, TOTALS)).shuffleGrouping("total");
    StormSubmitter.submitTopology("kafka-totals", new Config(), totals.createTopology());
  }

  private static KafkaSpout<String, String> reader(String brokers) {
    return new KafkaSpout<>(
        KafkaSpoutConfig.builder(brokers, ORDERS)
            .setProp(ConsumerConfig.GROUP_ID_CONFIG, "example-totals")
            .setOffsetCommitPeriodMs(5000)
            .setRecordTranslator(order -> new Values(order.value()), new Fields(OrderSpout.FIELD))
            .build());
  }

  private static KafkaBolt<String, String> writer(String brokers, String topic) {
    Properties producer = new Properties();
    producer.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, brokers);
    producer.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    producer.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    return new KafkaBolt<String, String>()
        .withProducerProperties(producer)
        .withTopicSelector(topic)
        .withTupleToKafkaMapper(new FirstAndLastField());
  }

  private static final class FirstAndLastField implements TupleToKafkaMapper<String, String> {
    @Override
    public String getKeyFromTuple(Tuple tuple) {
      return tuple.getString(0);
    }

    @Override
    public String getMessageFromTuple(Tuple tuple) {
      return tuple.getValue(tuple.size() - 1).toString();
    }
  }
}
