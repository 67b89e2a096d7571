package dev.gale.runtime.kafkabolt;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes records together with a marker, which is the text of an offset in a consumer group that no
 * consumer joins. For one thread.
 */
final class Transactions {
  private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);

  /** Time to abort an open transaction, for which readers would otherwise wait. */
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);

  private final Map<String, Object> settings;
  private final String name;
  private final KafkaProducer<byte[], byte[]> producer;

  /** {@code name} is the transactional id and the group. */
  Transactions(Map<String, Object> settings, String name) {
    this.settings = settings;
    this.name = name;
    Map<String, Object> own = new HashMap<>(settings);
    // Kafka's defaults for these suit transactions, and other values may not.
    own.remove(ProducerConfig.RETRIES_CONFIG);
    own.remove(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION);
    own.put(ProducerConfig.ACKS_CONFIG, "all");
    own.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    own.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, name);
    producer = new KafkaProducer<>(own, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Ends what an earlier life of the task had begun, and keeps that life from writing more. */
  void fence() {
    producer.initTransactions();
  }

  Optional<String> markerOf(String group, String topic) {
    Map<String, Object> own = new HashMap<>(settings);
    // An old consumer refuses one that is as short as a producer's may be.
    own.remove(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG);
    own.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    own.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    try (var consumer =
        new KafkaConsumer<>(own, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      return Optional.ofNullable(ClientVersions.committed(consumer, new TopicPartition(topic, 0)))
          .map(OffsetAndMetadata::metadata);
    }
  }

  /** Returns where each record went, once they are committed. */
  List<RecordMetadata> write(
      List<ProducerRecord<byte[], byte[]>> records, String markedTopic, String marker) {
    String topic = markedTopic;
    try {
      producer.beginTransaction();
      List<Future<RecordMetadata>> sent = new ArrayList<>(records.size());
      for (ProducerRecord<byte[], byte[]> record : records) {
        topic = record.topic();
        Future<RecordMetadata> result = producer.send(record);
        if (result.isDone()) {
          result.get(); // With no broker, each further record would wait for metadata again.
        }
        sent.add(result);
      }
      ClientVersions.sendOffsets(
          producer,
          Map.of(new TopicPartition(markedTopic, 0), new OffsetAndMetadata(0, marker)),
          name);
      producer.flush();
      List<RecordMetadata> places = new ArrayList<>(records.size());
      for (int i = 0; i < sent.size(); i++) {
        topic = records.get(i).topic();
        places.add(sent.get(i).get());
      }
      producer.commitTransaction();
      return places;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException | KafkaException e) {
      throw new IllegalStateException(
          "Kafka did not confirm the transaction of '%s' to the topic '%s'. Its records stay in the checkpoint, and acks wait until they are written: %s"
              .formatted(name, topic, Throwables.getRootCause(e)),
          e);
    }
  }

  void close() {
    try {
      ClientVersions.close(producer, CLOSE_WAIT);
    } catch (KafkaException e) {
      LOG.warn("The producer of {} did not close cleanly", name, e);
    }
  }
}
