package dev.gale.bench.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads a filled topic with no engine at all, which is the limit for one spout task. */
public final class BareConsumer {
  private BareConsumer() {}

  /** Takes the topic, the broker's address, and a file for the records a second. */
  public static void main(String[] args) throws IOException {
    Topic topic = Topic.valueOf(args[0]);
    Map<String, Object> settings = Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, args[1]);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(topic.name()).stream()
              .map(partition -> new TopicPartition(topic.name(), partition.partition()))
              .toList());
      consumer.seekToBeginning(consumer.assignment());
      read(consumer, topic, topic.records() / 2); // For the JIT compiler.
      long start = System.nanoTime();
      long records = read(consumer, topic, topic.records() / 4);
      Files.writeString(
          Path.of(args[2]), Double.toString(records * 1e9 / (System.nanoTime() - start)));
    }
  }

  private static long read(KafkaConsumer<String, String> consumer, Topic topic, long atLeast) {
    long count = 0;
    while (count < atLeast) {
      for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
        if (Long.parseLong(record.value()) != topic.numberAt(record.partition(), record.offset())) {
          throw new IllegalStateException("Wrong record: " + record);
        }
        count++;
      }
    }
    return count;
  }
}
