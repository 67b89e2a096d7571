package dev.gale.flink.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.junit.jupiter.api.Test;

class SavepointsTest {
  private static String takeAfter(CheckpointFailureReason reason) {
    Iterator<CompletableFuture<String>> answers =
        List.of(
                CompletableFuture.<String>failedFuture(new CheckpointException(reason)),
                CompletableFuture.completedFuture("path"))
            .iterator();
    return Savepoints.onceRunning(answers::next, "save", Duration.ofMinutes(1));
  }

  @Test
  void oneThatComesBeforeAllTasksRunIsTriedAgain() {
    assertThat(takeAfter(CheckpointFailureReason.NOT_ALL_REQUIRED_TASKS_RUNNING)).isEqualTo("path");
  }

  @Test
  void anyOtherFailureIsToldAtOnce() {
    assertThatThrownBy(() -> takeAfter(CheckpointFailureReason.IO_EXCEPTION))
        .hasMessageContaining("could not save");
  }
}
