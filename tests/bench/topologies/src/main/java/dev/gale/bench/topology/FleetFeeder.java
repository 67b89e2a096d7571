package dev.gale.bench.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Creates topics of one partition, and writes to each at a fixed rate until it is ended. */
public final class FleetFeeder {
  /** The file that it leaves in its working directory once the topics exist. */
  public static final String READY = "topics-exist";

  private FleetFeeder() {}

  /** Takes the broker's address, the records a second for each topic, and the topics. */
  public static void main(String[] args)
      throws ExecutionException, InterruptedException, IOException {
    Map<String, Object> settings = Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, args[0]);
    List<String> topics = List.of(args).subList(2, args.length);
    try (Admin admin = Admin.create(settings)) {
      admin
          .createTopics(topics.stream().map(topic -> new NewTopic(topic, 1, (short) 1)).toList())
          .all()
          .get();
    }
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      topics.forEach(producer::partitionsFor);
      Files.createFile(Path.of(READY));
      feed(producer, topics, Integer.parseInt(args[1]));
    }
  }

  /** The topics take turns, so that their readers do not all wake at once. */
  private static void feed(KafkaProducer<String, String> producer, List<String> topics, int rate) {
    double nanosPerRecord = (double) TimeUnit.SECONDS.toNanos(1) / rate / topics.size();
    long start = System.nanoTime();
    for (long sent = 0; !Thread.currentThread().isInterrupted(); sent++) {
      LockSupport.parkNanos(start + (long) (sent * nanosPerRecord) - System.nanoTime());
      // Each record holds its offset. One that is lost shifts the rest, which the output check
      // sees.
      String number = Long.toString(sent / topics.size());
      var unused =
          producer.send(new ProducerRecord<>(topics.get((int) (sent % topics.size())), number));
    }
  }
}
