package com.acme;

import dev.gale.datastream.BoltOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * A Storm bolt between Flink's Kafka source and its transactional sink, exactly-once end to end. It
 * reads "account cents" from the topic payments, and writes "account balance" to balances.
 */
public final class Balances {
  private Balances() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 1) {
      throw new IllegalArgumentException("Give Kafka's bootstrap servers as the only argument.");
    }
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    flink.enableCheckpointing(1000);
    build(flink, args[0]);
    flink.execute("balances");
  }

  static void build(StreamExecutionEnvironment flink, String brokers) {
    KafkaSource<String> source =
        KafkaSource.<String>builder()
            .setBootstrapServers(brokers)
            .setTopics("payments")
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
    DataStream<Row> payments =
        flink
            .fromSource(source, WatermarkStrategy.noWatermarks(), "payments")
            .uid("payments")
            .map(
                Balances::parse,
                Types.ROW_NAMED(new String[] {"account", "cents"}, Types.STRING, Types.LONG));

    DataStream<Row> balances =
        BoltOperator.of("balance", new BalanceBolt())
            .output("balances", Types.STRING, Types.LONG)
            .applyTo(payments.keyBy(row -> row.getFieldAs(0), Types.STRING))
            .get("balances");

    KafkaSink<String> sink =
        KafkaSink.<String>builder()
            .setBootstrapServers(brokers)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.builder()
                    .setTopic("balances")
                    .setValueSerializationSchema(new SimpleStringSchema())
                    .build())
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix("balances")
            // Flink's default is more than a broker's allows.
            .setProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, "900000")
            .build();
    balances
        .map(row -> row.getField("account") + " " + row.getField("balance"))
        .sinkTo(sink)
        .uid("balances");
  }

  private static Row parse(String payment) {
    String[] parts = payment.split(" ", 2);
    return Row.of(parts[0], Long.parseLong(parts[1]));
  }
}
