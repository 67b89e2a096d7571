package dev.gale.faults.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.audit.Audited;
import dev.gale.support.Build;
import dev.gale.support.CommittedReader;
import dev.gale.support.Kafka;
import java.time.Duration;
import java.util.BitSet;

/** Follows what the stateful topology's KafkaBolt has committed. */
final class Copies implements AutoCloseable {
  private final CommittedReader reader;
  private final BitSet seen = new BitSet();

  Copies(Kafka kafka) {
    reader = kafka.readCommitted(Audited.COPIES);
  }

  /** Waits for every number below {@code end}, and throws at any that is there twice. */
  void requireEachOnce(int end) {
    await()
        .atMost(Build.DEADLINE)
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .untilAsserted(
            () -> {
              reader.readOn().forEach(copy -> add(Integer.parseInt(copy.value())));
              assertThat(seen.nextClearBit(0))
                  .as("the first message that is not copied to Kafka")
                  .isGreaterThanOrEqualTo(end);
            });
  }

  private void add(int message) {
    if (seen.get(message)) {
      throw new IllegalStateException("Message " + message + " was copied to Kafka twice");
    }
    seen.set(message);
  }

  @Override
  public void close() {
    reader.close();
  }
}
