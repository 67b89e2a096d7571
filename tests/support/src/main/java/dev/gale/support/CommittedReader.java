package dev.gale.support;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows a topic with {@code isolation.level=read_committed}. For one thread. */
public final class CommittedReader implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;
  private final List<TopicPartition> partitions;

  CommittedReader(String broker, String topic) {
    consumer =
        new KafkaConsumer<>(
            Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                broker,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                20,
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                (int) Build.DEADLINE.toMillis(),
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed"),
            new StringDeserializer(),
            new StringDeserializer());
    partitions =
        IntStream.range(0, Kafka.PARTITIONS).mapToObj(i -> new TopicPartition(topic, i)).toList();
    consumer.assign(partitions);
    consumer.seekToBeginning(partitions);
  }

  /** What it has not read yet, up to the first transaction that is still open. */
  public List<ConsumerRecord<String, String>> readOn() {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    consumer
        .endOffsets(partitions)
        .forEach(
            (partition, end) -> {
              while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
              }
            });
    return records;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
