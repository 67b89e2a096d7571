package dev.gale.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the tutorial's Kafka pipeline, for which the tutorial's own test has no broker. */
class KafkaExampleIT {
  @Test
  void ordersGoThroughKafkaAndComeBackAsTotals() throws Exception {
    Path folder = Build.scratch("kafka-example");
    try (Kafka kafka = Kafka.startWithZooKeeper(folder)) {
      kafka.createTopic("example-orders");
      kafka.createTopic("example-totals");
      ProcessBuilder builder =
          new ProcessBuilder(
                  "../../bin/gale",
                  "local",
                  "../../examples/orders/target/orders.jar",
                  "dev.gale.examples.orders.KafkaTotals",
                  kafka.address())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("gale.out").toFile());
      builder
          .environment()
          .putAll(
              Map.of(
                  "GALE_DIR",
                  folder.resolve("gale").toString(),
                  "GALE_JAVA_OPTS",
                  Build.QUICK_START));
      Process gale = builder.start();
      try {
        // No order is for more than four, so such a total is a sum.
        await()
            .pollInSameThread()
            .atMost(Build.DEADLINE)
            .untilAsserted(
                () ->
                    assertThat(kafka.read("example-totals"))
                        .anyMatch(it -> Long.parseLong(it) > 4));
      } finally {
        gale.destroy();
        gale.waitFor();
      }
    }
  }
}
