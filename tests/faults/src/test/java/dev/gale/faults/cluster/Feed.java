package dev.gale.faults.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.audit.Audited;
import dev.gale.support.Kafka;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes the numbers from 0 on to Kafka at a steady rate, whatever happens to their readers. */
final class Feed implements AutoCloseable {
  private static final int BURSTS_A_SECOND = 20;

  private final Kafka kafka;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> bursts;
  private volatile int written;

  Feed(Kafka kafka, int messagesASecond) {
    this.kafka = kafka;
    int burst = Math.max(1, messagesASecond / BURSTS_A_SECOND);
    bursts =
        thread.scheduleAtFixedRate(
            () -> writeUpTo(written + burst), 0, 1000 / BURSTS_A_SECOND, MILLISECONDS);
  }

  /** Kafka has confirmed all below this. */
  int written() throws ExecutionException, InterruptedException {
    if (bursts.isDone()) {
      bursts.get();
    }
    return written;
  }

  /** Ends with a whole block, and returns how many messages the topic holds, each of them once. */
  int finish() throws ExecutionException, InterruptedException {
    bursts.cancel(false);
    thread.submit(() -> writeUpTo((written / Audited.BLOCK + 1) * Audited.BLOCK)).get();
    assertThat(kafka.read(Audited.TOPIC).stream().mapToInt(Integer::parseInt).sorted().toArray())
        .as("the topic")
        .isEqualTo(IntStream.range(0, written).toArray());
    return written;
  }

  private void writeUpTo(int end) {
    try {
      kafka.send(
          IntStream.range(written, end)
              .mapToObj(
                  number ->
                      new ProducerRecord<String, String>(
                          Audited.TOPIC, number % Kafka.PARTITIONS, null, "" + number))
              .toList());
      written = end;
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("Kafka took no more messages", e);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
