package dev.gale.runtime.kafkabolt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.ApiException;
import org.apache.storm.task.IBolt;
import org.jspecify.annotations.Nullable;

/** Takes one task's records from its bolt to the backlog, and from there to Kafka. */
final class Delivery {
  /** Small enough to end well within its timeout, or the same transaction would fail for ever. */
  private static final int TRANSACTION_BYTES = 4 << 20;

  private static final Future<RecordMetadata> KEPT = CompletableFuture.completedFuture(null);

  final Backlog backlog;
  private final Lock lock;
  private final BoltsProducer own;
  private final Transactions transactions;

  /**
   * For a bolt that has been prepared.
   *
   * @param name its transactional id, and the consumer group of its marker
   * @param lock guards the backlog
   */
  Delivery(IBolt bolt, String name, Backlog backlog, Lock lock, Consumer<Throwable> errors) {
    this.backlog = backlog;
    this.lock = lock;
    own = new BoltsProducer(bolt);
    transactions = new Transactions(own.settings(), name);
    try {
      transactions.fence();
      skipWritten(errors);
    } catch (RuntimeException e) {
      transactions.close();
      throw new IllegalStateException(
          "Cannot start Kafka transactions as '%s'. The brokers must be in reach, and allow this client to write with that transactional id and to read that consumer group: %s"
              .formatted(name, e),
          e);
    }
    backlog.passTo(name);
    own.replaceBy(this::send);
  }

  /** The last life may have written chunks that its last checkpoint still holds. */
  private void skipWritten(Consumer<Throwable> errors) {
    Map<String, Optional<String>> markers = new HashMap<>();
    Function<String, Optional<String>> markerAt =
        topic -> markers.computeIfAbsent(topic, t -> transactions.markerOf(backlog.writer(), t));
    long first = backlog.firstUnwritten();
    for (long number = backlog.end() - 1; number >= first; number--) {
      Chunk chunk = backlog.read(number);
      if (markerAt.apply(chunk.topic()).filter(chunk.id()::equals).isPresent()) {
        backlog.written(number, chunk);
        return;
      }
    }
    if (first < backlog.end()
        && !backlog.markedTopic().isEmpty()
        && markerAt.apply(backlog.markedTopic()).isEmpty()) {
      errors.accept(
          new IllegalStateException(
              "Kafka no longer has the offset of the consumer group '%s', which tells what was written before the restore. It has expired or was deleted. The records in the checkpoint are all written, so readers may see those twice."
                  .formatted(backlog.writer())));
    }
  }

  /** The bolt acks when this succeeds, and its spout hears of that once Kafka has the record. */
  private Future<RecordMetadata> send(
      ProducerRecord<Object, Object> record, @Nullable Callback done) {
    ProducerRecord<byte[], byte[]> serialized;
    try {
      serialized = own.serialize(record);
    } catch (ApiException e) {
      // As Kafka's producer does. It throws any other kind.
      RecordMetadata none = ClientVersions.noMetadataIn(record.topic());
      if (done != null) {
        done.onCompletion(none, e);
      }
      own.completed(record, none, e);
      return CompletableFuture.failedFuture(e);
    }
    lock.lock();
    try {
      backlog.add(serialized);
    } catch (RuntimeException e) {
      throw new StoreError(e);
    } finally {
      lock.unlock();
    }
    if (done != null) {
      done.onCompletion(null, null); // Only KafkaBolt's own callback, which reads no metadata.
    }
    return KEPT;
  }

  /** KafkaBolt would catch an exception and fail the tuple, whose record the chunk has already. */
  private static final class StoreError extends Error {
    StoreError(Throwable cause) {
      super("Cannot store the records for Kafka", cause);
    }
  }

  /** A failure is the bolt's crash. The next life finds out how the transaction has ended. */
  void writeUpTo(long end) {
    while (backlog.firstUnwritten() < end) {
      List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
      long number = backlog.firstUnwritten();
      long bytes = 0;
      Chunk last;
      do {
        last = backlog.read(number++);
        records.addAll(last.records());
        bytes += last.bytes();
      } while (number < end && bytes < TRANSACTION_BYTES);
      List<RecordMetadata> places = transactions.write(records, last.topic(), last.id());
      backlog.written(number - 1, last);
      for (int i = 0; i < records.size(); i++) {
        own.completed(records.get(i), places.get(i), null);
      }
    }
  }

  void close() {
    transactions.close();
  }
}
