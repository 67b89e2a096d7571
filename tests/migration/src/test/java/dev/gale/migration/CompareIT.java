package dev.gale.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.Orders;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class CompareIT {
  @Test
  void aPlantedDifferenceIsFoundAndNothingOutsideIsTouched() throws Exception {
    Path folder = Build.scratch("compare");
    Path archive = folder.resolve("archive");
    Files.createSymbolicLink(folder.resolve("lib"), Build.CHECKOUT.stormJars());
    try (Kafka kafka = Kafka.startWithZooKeeper(folder)) {
      kafka.createTopic(Orders.NAME);
      kafka.send(
          IntStream.range(0, 100)
              .mapToObj(i -> new ProducerRecord<>(Orders.NAME, "c" + i % 10, "order " + i))
              .toList());

      String report =
          new Gale(folder)
              .expect(
                  1,
                  "compare",
                  Build.jar("reader"),
                  Orders.class.getName(),
                  kafka.address(),
                  archive,
                  "--tuples=100",
                  "--record-secs=120",
                  "--cost-secs=2",
                  "--storm-home",
                  folder);

      assertThat(report.replaceAll(" +", " "))
          .contains(
              "Recorded 100 tuples of 'kafka'.",
              "kafka acks and fails 100 100 same",
              "upper order from kafka/default 100 100 same",
              "upper values of default 100 100 same",
              "clock values of default 100 100 varies: 'result' varies on Storm",
              "0 on Storm, 10 on Gale: (customer=\"c7\", result=\"wrong\")",
              "'archive' did not run: it may write elsewhere",
              "com.acme.Orders$Notify uses java.net.Socket",
              "Vary: 1. Differ: 1. Not run: 2.");
      assertThat(
              new Gale(folder)
                  .expect(
                      2,
                      "compare",
                      Build.jar("reader"),
                      Orders.class.getName(),
                      kafka.address(),
                      archive,
                      "local",
                      "--storm-home",
                      folder))
          .contains("It starts a LocalCluster");
      assertThat(kafka.committed(Orders.NAME)).isEmpty();
      assertThat(archive).doesNotExist();
    }
  }
}
