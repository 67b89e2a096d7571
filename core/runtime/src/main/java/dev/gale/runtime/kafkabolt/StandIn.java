package dev.gale.runtime.kafkabolt;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;

/**
 * Has the two methods that KafkaBolt calls. The bolt of Storm 1 needs this very class, whose
 * constructors would connect to Kafka, so none of them runs.
 */
final class StandIn extends KafkaProducer<Object, Object> {
  /** Takes the place of {@code send}. */
  interface Sender {
    Future<RecordMetadata> send(ProducerRecord<Object, Object> record, @Nullable Callback done);
  }

  private @Nullable Sender sender;
  private @Nullable KafkaProducer<?, ?> replaced;

  private StandIn() {
    super(Map.of());
  }

  static StandIn of(Sender sender, KafkaProducer<?, ?> replaced) {
    StandIn standIn = new ObjenesisStd(false).newInstance(StandIn.class);
    standIn.sender = sender;
    standIn.replaced = replaced;
    return standIn;
  }

  @Override
  public Future<RecordMetadata> send(
      ProducerRecord<Object, Object> record, @Nullable Callback done) {
    return requireNonNull(sender).send(record, done);
  }

  @Override
  public void close() {
    requireNonNull(replaced).close();
  }
}
