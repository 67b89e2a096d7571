package dev.gale.runtime.kafkabolt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gale.bridge.PrivateField;
import dev.gale.plan.KafkaWriters;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.storm.task.IBolt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The producer that the bolt has made. It sends nothing, but its serializers, partitioner and
 * interceptors do their work, since a subclass may have given it objects that no setting names.
 * Thread-safe, as they are.
 */
final class BoltsProducer {
  private static final Logger LOG = LoggerFactory.getLogger(BoltsProducer.class);

  /** The most that Kafka adds to a batch of one record, and to each key and value. */
  private static final int RECORD_OVERHEAD = 61 + 21 + 5;

  private static final int LENGTH_BYTES = 5;

  private final IBolt bolt;
  private final KafkaProducer<?, ?> producer;
  private final ProducerConfig config;
  private final ClientVersions.Serializing keys;
  private final ClientVersions.Serializing values;
  private final Metadata metadata;
  private final long maxBytes;

  /** Null for one of Kafka's own, which the transactional producer can run on the bytes. */
  private final @Nullable Partitioner partitioner;

  private final ClientVersions.@Nullable Intercepting interceptors;

  /** The user's, which only the KafkaBolt of Storm 2 has. */
  private @Nullable Callback callback;

  private final Set<String> knownTopics = ConcurrentHashMap.newKeySet();

  BoltsProducer(IBolt bolt) {
    this.bolt = bolt;
    producer = (KafkaProducer<?, ?>) requireNonNull(PrivateField.KAFKA_BOLT_PRODUCER.get(bolt));
    config = (ProducerConfig) ClientVersions.partOf(producer, "producerConfig");
    if (config.getString(ProducerConfig.TRANSACTIONAL_ID_CONFIG) != null) {
      throw KafkaWriters.refusal("the bolt's producer has a transactional.id of its own");
    }
    keys = ClientVersions.serializing(ClientVersions.partOf(producer, "keySerializer"));
    values = ClientVersions.serializing(ClientVersions.partOf(producer, "valueSerializer"));
    metadata = (Metadata) ClientVersions.partOf(producer, "metadata");
    maxBytes =
        Math.min(
            config.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
            config.getLong(ProducerConfig.BUFFER_MEMORY_CONFIG));
    Class<?> chosen = config.getClass(ProducerConfig.PARTITIONER_CLASS_CONFIG);
    partitioner =
        chosen == null || chosen.getName().startsWith("org.apache.kafka.")
            ? null
            : (Partitioner) ClientVersions.partOf(producer, "partitioner");
    List<String> intercepting = config.getList(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
    interceptors =
        intercepting == null || intercepting.isEmpty()
            ? null
            : new ClientVersions.Intercepting(ClientVersions.partOf(producer, "interceptors"));
  }

  /** The bolt's, less what {@link #serialize} has applied. */
  Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(config.originals());
    settings.remove(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG);
    settings.remove(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG);
    settings.remove(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
    if (partitioner != null) {
      settings.remove(ProducerConfig.PARTITIONER_CLASS_CONFIG);
    }
    return settings;
  }

  /** The bolt would call the user's callback as it acks, when no record has an offset yet. */
  void replaceBy(StandIn.Sender sender) {
    PrivateField.KAFKA_BOLT_PRODUCER.set(bolt, StandIn.of(sender, producer));
    try {
      Field field = PrivateField.KAFKA_BOLT_CALLBACK.in(bolt.getClass());
      callback = (Callback) field.get(bolt);
      field.set(bolt, null);
    } catch (NoSuchFieldException e) {
      LOG.debug("The KafkaBolt of Storm 1 takes no callback", e);
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }

  /**
   * Throws an {@link ApiException} for what Kafka's producer would turn down, as such a record
   * would fail every transaction once a checkpoint held it.
   */
  ProducerRecord<byte[], byte[]> serialize(ProducerRecord<Object, Object> sent) {
    ProducerRecord<Object, Object> record = interceptors == null ? sent : interceptors.onSend(sent);
    String topic = record.topic();
    Integer partition = record.partition();
    boolean isPlaced = partition != null || partitioner != null;
    int partitions = 0;
    if (isPlaced || !knownTopics.contains(topic)) {
      partitions = producer.partitionsFor(topic).size();
      knownTopics.add(topic);
    }
    Headers headers = record.headers();
    byte[] key = keys.serialize(topic, headers, record.key());
    byte[] value = values.serialize(topic, headers, record.value());
    if (partition == null && partitioner != null) {
      partition =
          partitioner.partition(topic, record.key(), key, record.value(), value, metadata.fetch());
    }
    if (partition != null && (partition < 0 || partition >= partitions)) {
      throw new IllegalArgumentException(
          "The topic '%s' has no partition %d".formatted(topic, partition));
    }
    long bytes = RECORD_OVERHEAD + sizeOf(key) + sizeOf(value);
    for (Header header : headers) {
      bytes += sizeOf(header.key().getBytes(UTF_8)) + sizeOf(header.value());
    }
    if (bytes > maxBytes) {
      throw new RecordTooLargeException(
          "The record takes %d bytes, and max.request.size and buffer.memory allow %d."
              .formatted(bytes, maxBytes));
    }
    long timestamp = Objects.requireNonNullElseGet(record.timestamp(), System::currentTimeMillis);
    return new ProducerRecord<>(topic, partition, timestamp, key, value, headers);
  }

  private static long sizeOf(byte @Nullable [] bytes) {
    return LENGTH_BYTES + (bytes == null ? 0L : bytes.length);
  }

  /** Tells the user's code that a record is committed, or was turned down. */
  void completed(ProducerRecord<?, ?> record, RecordMetadata place, @Nullable Exception failure) {
    if (interceptors != null) {
      interceptors.onAcknowledgement(place, failure, record.headers());
    }
    if (callback != null) {
      try {
        callback.onCompletion(place, failure);
      } catch (RuntimeException e) {
        LOG.error("The callback failed for a record in {}", record.topic(), e); // As in Kafka.
      }
    }
  }
}
