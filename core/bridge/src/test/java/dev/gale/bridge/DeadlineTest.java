package dev.gale.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private final Deadline distant = Deadline.after(Duration.ofHours(1), "the workers");
  private final AtomicInteger polls = new AtomicInteger();

  @Test
  void pollsUntilTheConditionHolds() {
    assertThat(distant.await(() -> polls.incrementAndGet() == 3)).isTrue();
    assertThat(polls).hasValue(3);
  }

  @Test
  void asksOnceEvenIfItHasPassed() {
    Deadline passed = Deadline.at(Instant.now().minusSeconds(1), "the workers");

    assertThat(passed.await(() -> polls.incrementAndGet() == 2)).isFalse();
    assertThat(polls).hasValue(1);
  }

  @Test
  void interruptEndsTheWaitAndIsKept() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> distant.await(() -> false))
        .hasMessage("Interrupted while waiting for the workers");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void uninterruptibleWaitGoesOnAndKeepsTheInterrupt() {
    Thread.currentThread().interrupt();

    assertThat(distant.awaitUninterruptibly(() -> polls.incrementAndGet() == 3)).isTrue();
    assertThat(Thread.interrupted()).isTrue();
  }
}
