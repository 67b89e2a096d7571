package com.acme;

import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hdfs.bolt.HdfsBolt;
import org.apache.storm.hdfs.bolt.format.DefaultFileNameFormat;
import org.apache.storm.hdfs.bolt.format.DelimitedRecordFormat;
import org.apache.storm.hdfs.bolt.rotation.NoRotationPolicy;
import org.apache.storm.hdfs.bolt.sync.CountSyncPolicy;
import org.apache.storm.jdbc.bolt.JdbcInsertBolt;
import org.apache.storm.jdbc.bolt.JdbcLookupBolt;
import org.apache.storm.jdbc.common.Column;
import org.apache.storm.jdbc.common.ConnectionProvider;
import org.apache.storm.jdbc.common.HikariCPConnectionProvider;
import org.apache.storm.jdbc.mapper.SimpleJdbcLookupMapper;
import org.apache.storm.jdbc.mapper.SimpleJdbcMapper;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.mapper.FieldNameBasedTupleToKafkaMapper;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.redis.bolt.RedisLookupBolt;
import org.apache.storm.redis.bolt.RedisStoreBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/**
 * Every stock spout and bolt in one topology. It looks each order up in Redis and PostgreSQL, and
 * writes the bill "RUN ID NAME PRICE" to Kafka, Redis, PostgreSQL and HDFS.
 */
public final class Billing {
  /** Also its consumer group. */
  public static final String NAME = "billing";

  /** The topic, list, table and folder. */
  public static final String BILLS = "bills";

  /** The hash from item to name. */
  public static final String CATALOGUE = "catalogue";

  /** The hash of how many different orders are in the state, and in the window, by run. */
  public static final String REMEMBERED = "remembered";

  private Billing() {}

  static StormTopology topology(Shop shop) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", orders(shop), 2);
    builder.setBolt("clerk", new Clerk(shop), 2).fieldsGrouping("orders", new Fields("id"));
    builder
        .setBolt("named", new RedisLookupBolt(shop.redis(), new RedisMappers.Naming()))
        .shuffleGrouping("clerk");
    builder.setBolt("priced", pricing(shop)).shuffleGrouping("named");

    builder.setBolt("to-kafka", toKafka(shop)).shuffleGrouping("priced");
    builder
        .setBolt("to-redis", new RedisStoreBolt(shop.redis(), new RedisMappers.Bills()))
        .shuffleGrouping("priced");
    builder.setBolt("to-postgresql", toPostgresql(shop)).shuffleGrouping("priced");
    builder.setBolt("to-hdfs", toHdfs(shop)).shuffleGrouping("priced");

    builder.setBolt("state", new OrderState()).globalGrouping("clerk");
    builder.setBolt("window", new OrderWindow().withPersistence()).globalGrouping("clerk");
    builder
        .setBolt("remembered", new RedisStoreBolt(shop.redis(), new RedisMappers.Remembered(shop)))
        .globalGrouping("state")
        .globalGrouping("window");
    return builder.createTopology();
  }

  private static KafkaSpout<String, String> orders(Shop shop) {
    return new KafkaSpout<>(
        KafkaSpoutConfig.builder(shop.kafka(), Shop.ORDERS_TOPIC)
            .setProp(ConsumerConfig.GROUP_ID_CONFIG, NAME)
            .setRecordTranslator(Shop::order, Shop.ORDER)
            .setOffsetCommitPeriodMs(250)
            .build());
  }

  private static JdbcLookupBolt pricing(Shop shop) {
    return new JdbcLookupBolt(
        database(shop),
        "select concat_ws(' ', ?, ?, name, price) as bill from prices where name = ?",
        new SimpleJdbcLookupMapper(
            new Fields("bill"),
            List.of(
                new Column<String>("run", Types.VARCHAR),
                new Column<Integer>("id", Types.INTEGER),
                new Column<String>("name", Types.VARCHAR))));
  }

  private static KafkaBolt<String, String> toKafka(Shop shop) {
    Properties producer = new Properties();
    producer.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, shop.kafka());
    producer.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    producer.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    // A native library, of which Flink has a copy too.
    producer.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "snappy");
    return new KafkaBolt<String, String>()
        .withProducerProperties(producer)
        .withTopicSelector(BILLS)
        .withTupleToKafkaMapper(new FieldNameBasedTupleToKafkaMapper<>("bill", "bill"));
  }

  /** The mapper reads the table's columns here, in main. */
  private static JdbcInsertBolt toPostgresql(Shop shop) {
    ConnectionProvider database = database(shop);
    return new JdbcInsertBolt(database, new SimpleJdbcMapper(BILLS, database)).withTableName(BILLS);
  }

  private static ConnectionProvider database(Shop shop) {
    return new HikariCPConnectionProvider(Map.of("jdbcUrl", shop.jdbcUrl(), "maximumPoolSize", 1));
  }

  /** What does not fill a sync is flushed, and acked, on a tick. */
  private static HdfsBolt toHdfs(Shop shop) {
    return new HdfsBolt()
        .withFsUrl(shop.hdfsUrl())
        .withFileNameFormat(new DefaultFileNameFormat().withPath("/" + BILLS + "/" + shop.run()))
        .withRecordFormat(new DelimitedRecordFormat())
        .withSyncPolicy(new CountSyncPolicy(64))
        .withTickTupleIntervalSeconds(1)
        .withRotationPolicy(new NoRotationPolicy());
  }
}
