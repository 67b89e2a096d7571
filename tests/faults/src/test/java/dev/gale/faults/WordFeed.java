package dev.gale.faults;

import com.acme.Counts;
import dev.gale.support.Kafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes seeded lines to Kafka, and counts their words with no engine's help. */
final class WordFeed {
  private static final int WORDS = 500;

  private final Kafka kafka;
  private final Random random;
  private final Map<String, Long> counts = new TreeMap<>();
  private final AtomicLong linesPerPartition = new AtomicLong();

  WordFeed(Kafka kafka, long seed) {
    this.kafka = kafka;
    random = new Random(seed);
  }

  void send(int linesForEachPartition) throws ExecutionException, InterruptedException {
    List<ProducerRecord<String, String>> records = new ArrayList<>();
    for (int line = 0; line < linesForEachPartition * Kafka.PARTITIONS; line++) {
      List<String> words = random.ints(4, 0, WORDS).mapToObj(n -> "w" + n).toList();
      words.forEach(word -> counts.merge(word, 1L, Long::sum));
      records.add(
          new ProducerRecord<>(
              Counts.NAME, line % Kafka.PARTITIONS, null, String.join(" ", words)));
    }
    kafka.send(records);
    linesPerPartition.addAndGet(linesForEachPartition);
  }

  /** Keeps lines coming until the step is done. */
  <T> T during(Callable<T> step) throws Exception {
    FutureTask<T> running = new FutureTask<>(step);
    new Thread(running, "step").start();
    while (!running.isDone()) {
      send(20);
      Thread.sleep(20);
    }
    return running.get();
  }

  Map<String, Long> counts() {
    return counts;
  }

  long linesPerPartition() {
    return linesPerPartition.get();
  }
}
