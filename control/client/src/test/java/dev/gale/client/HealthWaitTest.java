package dev.gale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HealthWaitTest {
  private final HealthWait wait = new HealthWait("orders", Instant.EPOCH, Duration.ofSeconds(60));

  private boolean isOver(Health health, int second) {
    return wait.isOver(new Verdict(health, "Why.", Instant.EPOCH), Instant.ofEpochSecond(second));
  }

  @Test
  void aBriefCrashLoopOnlyBeginsTheProofAnew() {
    assertThat(isOver(Health.IDLE, 1)).isFalse();
    assertThat(isOver(Health.CRASH_LOOPING, 5)).isFalse();
    assertThat(isOver(Health.HEALTHY, 6)).isFalse();
    assertThat(isOver(Health.HEALTHY, 13)).isFalse();
    assertThat(isOver(Health.BACKED_UP, 14)).isTrue();
  }

  @Test
  void aBoltThatHangsOnItsFirstTupleFailsTheWait() {
    assertThat(isOver(Health.HEALTHY, 1)).isFalse();
    assertThat(isOver(Health.STUCK, 8)).isFalse();
    assertThatThrownBy(() -> isOver(Health.STUCK, 10))
        .hasMessageContaining("orders is not healthy: it is stuck");
  }

  @Test
  void whatMayYetMendFailsOnlyAtTheLimit() {
    assertThat(isOver(Health.UNKNOWN, 1)).isFalse();
    assertThat(isOver(Health.FAILING_TUPLES, 59)).isFalse();
    assertThatThrownBy(() -> isOver(Health.FAILING_TUPLES, 60))
        .hasMessageContainingAll("after 60 s", "Why.");
  }
}
