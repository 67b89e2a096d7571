package dev.gale.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.plan.Fixtures;
import dev.gale.plan.Submission;
import java.io.IOException;
import java.util.Map;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.junit.jupiter.api.Test;

class ErrorMaskTest {
  private final ErrorMask mask =
      new ErrorMask(new Submission(Map.of("db.password", "secrets"), Fixtures.wordCount()));

  @Test
  void configAndCredentialsAreHiddenInMessagesAndFramesStay() {
    mask.follow(Map.of("ticket", "hunter2"));
    Throwable error = new IllegalStateException("no hunter2", new IOException("no secrets"));

    assertThat(Throwables.getStackTraceAsString(mask.on(error)))
        .startsWith("java.lang.IllegalStateException: no *****\n\tat dev.gale.secrets.")
        .contains("Caused by: java.io.IOException: no *****");
  }

  @Test
  void errorWithNoSecretIsItself() {
    Throwable error = new IllegalStateException("The table is full");

    assertThat(mask.on(error)).isSameAs(error);
  }
}
