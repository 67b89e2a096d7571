package dev.gale.web.live;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BrokerWaitTest {
  private final BrokerWait wait = new BrokerWait();

  private static BrokerWait.GaveUp endOf(ThrowingCallable waiting) {
    return catchThrowableOfType(BrokerWait.GaveUp.class, waiting);
  }

  @Test
  void aBrokerThatTakesTwentySecondsAnAnswerIsOnlySlow() throws Exception {
    for (int second = 0; second < 120; second++) {
      int answers = second / 20;
      wait.look(ofSeconds(second), answers, second, 1);
    }
    assertThat(endOf(() -> wait.look(Duration.ofMinutes(2), 6, 120, 1)).isOnlySlow).isTrue();
  }

  @Test
  void aBrokerThatConnectsAndNeverAnswersIsDown() throws Exception {
    wait.look(ofSeconds(29), 0, 0, 1);
    assertThat(endOf(() -> wait.look(ofSeconds(30), 0, 0, 1)).isOnlySlow).isFalse();
  }

  @Test
  void aBrokerThatRefusesIsDown() throws Exception {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Admin kafka = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + deaf.getLocalPort()));
      try {
        assertThat(endOf(() -> wait.await(kafka, kafka.listTopics().names())))
            .hasMessageContaining("refuse");
      } finally {
        kafka.close(Duration.ZERO);
      }
    }
  }
}
