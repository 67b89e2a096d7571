package dev.gale.application;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import java.time.Instant;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;

class StartWatchTest {
  private Instant now = Instant.EPOCH;
  private final StartWatch watch = new StartWatch("words", new Configuration(), () -> now);

  private void observeAt(int second, Phase phase) {
    now = Instant.ofEpochSecond(second);
    watch.observe(new State(phase, "The detail."));
  }

  @Test
  void givesUpAtOnceOnAnApplicationThatHasEnded() {
    assertThatThrownBy(() -> observeAt(0, Phase.FAILED))
        .hasMessage("words did not start. The detail.");
  }

  @Test
  void timesEachBlockageOnItsOwn() {
    observeAt(0, Phase.BLOCKED);
    observeAt(25, Phase.UNDER_WAY);
    observeAt(26, Phase.BLOCKED);
    observeAt(55, Phase.BLOCKED);
    assertThatThrownBy(() -> observeAt(57, Phase.BLOCKED))
        .hasMessageContainingAll("The detail.", "30 s", "gale.start.blocked-timeout");
  }

  @Test
  void doesNotCountARestoreAgainstTheStart() {
    observeAt(0, Phase.BLOCKED);
    watch.observeRestore();
    observeAt(5000, Phase.BLOCKED);
    observeAt(5299, Phase.UNDER_WAY);
    assertThatThrownBy(() -> observeAt(5301, Phase.UNDER_WAY))
        .hasMessageContaining("gale.start.timeout");
  }

  @Test
  void doesNotCountTheUploadAgainstTheStart() {
    observeAt(1000, Phase.UNDER_WAY);
    observeAt(1299, Phase.UNDER_WAY);
    assertThatThrownBy(() -> observeAt(1301, Phase.UNDER_WAY))
        .hasMessageContaining("gale.start.timeout");
  }
}
