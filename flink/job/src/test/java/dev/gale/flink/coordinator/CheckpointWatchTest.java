package dev.gale.flink.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.junit.jupiter.api.Test;

class CheckpointWatchTest {
  private final Deque<CompletableFuture<?>> triggered = new ArrayDeque<>();
  private long nanos;
  private final CheckpointWatch watch =
      new CheckpointWatch(
          Duration.ofSeconds(1),
          () -> nanos,
          () -> {
            triggered.add(new CompletableFuture<>());
            return triggered.getLast();
          });

  private String after(int seconds) {
    nanos += Duration.ofSeconds(seconds).toNanos();
    return watch.check();
  }

  @Test
  void namesTheCauseUntilOneCompletes() {
    watch.setRunning(true);
    assertThat(after(2)).isNull();
    assertThat(triggered).isEmpty();
    assertThat(after(2)).isNull();

    triggered
        .remove()
        .completeExceptionally(
            new CheckpointException(CheckpointFailureReason.IO_EXCEPTION, new IOException("full")));

    assertThat(after(2)).contains("for 6 s", "IOException: full");
    assertThat(after(600)).contains("for 606 s", "IOException: full");
    watch.completed();
    assertThat(after(2)).isNull();
  }

  @Test
  void triggerThatHangsOrIsTurnedDownIsReportedAfterAMinute() {
    watch.setRunning(true);
    assertThat(after(10)).isNull();
    triggered
        .remove()
        .completeExceptionally(
            new CheckpointException(CheckpointFailureReason.TOO_MANY_CHECKPOINT_REQUESTS));
    assertThat(after(10)).isNull();

    assertThat(after(50)).contains("for 70 s", "slow or out of reach");
    assertThat(triggered).hasSize(1);
  }

  @Test
  void leavesARestartAndAStuckCutToTheirOwnReports() {
    assertThat(after(600)).isNull();
    watch.setRunning(true);
    assertThat(after(2)).isNull();
    watch.cutting(new CompletableFuture<>());
    assertThat(after(600)).isNull();
  }
}
