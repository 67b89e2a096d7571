package dev.gale.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ThreadSchedulerTest {
  private static final Duration SOON = Duration.ofMillis(1);

  private final List<Throwable> failures = new CopyOnWriteArrayList<>();

  @AutoClose
  private final ThreadScheduler scheduler =
      new ThreadScheduler(getClass().getClassLoader(), Runnable::run, Thread::new, failures::add);

  private static Runnable throwing(String message) {
    return () -> {
      throw new AssertionError(message);
    };
  }

  private List<String> messages() {
    return failures.stream().map(Throwable::getMessage).toList();
  }

  @Test
  void periodicTaskThatThrowsIsReportedAndRunsAgain() {
    scheduler.atFixedRate(SOON, throwing("rate"));
    scheduler.withFixedDelay(SOON, throwing("delay"));

    await()
        .untilAsserted(
            () ->
                assertThat(messages())
                    .containsSubsequence("rate", "rate")
                    .containsSubsequence("delay", "delay"));
  }

  @Test
  void singleTaskThatThrowsIsReported() {
    scheduler.execute(throwing("now"));
    scheduler.after(SOON, throwing("later"));

    await().untilAsserted(() -> assertThat(messages()).containsExactly("now", "later"));
  }
}
