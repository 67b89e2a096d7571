package dev.gale.web.live;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;

/**
 * Waits for Kafka for as long as its brokers go on answering. The client's own timeouts cannot tell
 * a slow broker from a dead one, but its counts of responses and connections can. For one thread.
 */
final class BrokerWait {
  /** For all the requests of one reading. */
  static final Duration LIMIT = Duration.ofMinutes(2);

  /** Kafka's own {@code request.timeout.ms}, after which the spout gives up too. */
  static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  /** For brokers that refuse connections. */
  private static final Duration LONGEST_REFUSAL = Duration.ofSeconds(2);

  private static final int LEAST_REFUSALS = 3;
  private static final long LOOK_MILLIS = 250;

  /** The wait has been given up. */
  static final class GaveUp extends Exception {
    final boolean isOnlySlow;

    GaveUp(String message, boolean isOnlySlow) {
      super(message);
      this.isOnlySlow = isOnlySlow;
    }
  }

  private final long startNanos = System.nanoTime();
  private Duration heardAt = Duration.ZERO;
  private double responses;

  <T> T await(Admin kafka, KafkaFuture<T> answer)
      throws GaveUp, ExecutionException, InterruptedException {
    while (true) {
      try {
        return answer.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException notYet) {
        look(
            elapsed(),
            count(kafka, "response-total"),
            count(kafka, "connection-close-total"),
            count(kafka, "connection-count"));
      }
    }
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Takes the client's totals at this time after the start. A refusal counts as a close. */
  void look(Duration now, double responseTotal, double closeTotal, double connections)
      throws GaveUp {
    if (responseTotal > responses) {
      responses = responseTotal;
      heardAt = now;
    }
    Duration silence = now.minus(heardAt);
    boolean isRefused = responses == 0 && connections == 0 && closeTotal >= LEAST_REFUSALS;
    if (isRefused && silence.compareTo(LONGEST_REFUSAL) >= 0) {
      throw new GaveUp("Its brokers refuse or close the connection.", false);
    }
    if (silence.compareTo(LONGEST_SILENCE) >= 0) {
      throw new GaveUp("No broker has answered for " + silence.toSeconds() + " s.", false);
    }
    if (now.compareTo(LIMIT) >= 0) {
      throw new GaveUp(
          "Its brokers answer, but not in full within " + now.toSeconds() + " s.", true);
    }
  }

  private static double count(Admin kafka, String name) {
    return kafka.metrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals(name))
        .filter(metric -> metric.getKey().group().equals("admin-client-metrics"))
        .mapToDouble(metric -> ((Number) metric.getValue().metricValue()).doubleValue())
        .sum();
  }
}
