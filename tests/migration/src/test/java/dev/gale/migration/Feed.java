package dev.gale.migration;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.gale.support.Kafka;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes the numbers from 0 on to a new topic, ten a second. */
final class Feed implements AutoCloseable {
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> writes;
  private volatile int written;

  Feed(Kafka kafka, String topic) throws ExecutionException, InterruptedException {
    kafka.createTopic(topic);
    writes = thread.scheduleAtFixedRate(() -> write(kafka, topic), 0, 100, MILLISECONDS);
  }

  private void write(Kafka kafka, String topic) {
    int number = written;
    try {
      kafka.send(
          List.of(new ProducerRecord<>(topic, number % Kafka.PARTITIONS, "key", "" + number)));
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("Kafka took no more messages", e);
    }
    written = number + 1;
  }

  /** Kafka has confirmed all below this. */
  int written() throws ExecutionException, InterruptedException {
    if (writes.isDone()) {
      writes.get();
    }
    return written;
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
