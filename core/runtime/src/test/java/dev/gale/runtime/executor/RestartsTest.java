package dev.gale.runtime.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartsTest {
  private long now = -1;
  private long work;
  private final Restarts restarts = new Restarts(() -> now);

  private void pass(int seconds) {
    now += Duration.ofSeconds(seconds).toNanos();
  }

  /** Returns whether the crash calls for a new JVM. */
  private boolean crashInPrepare() {
    restarts.started();
    return restarts.needsNewJvm(work);
  }

  private boolean crashAfter(int seconds) {
    restarts.started();
    restarts.opened();
    pass(seconds);
    return restarts.needsNewJvm(work);
  }

  @Test
  void delayDoublesUpToALimitAndAStableInstanceResetsIt() {
    List<Long> delays = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      restarts.started();
      delays.add(restarts.delay().toMillis());
    }
    assertThat(delays).startsWith(10L, 20L, 40L).isSorted().endsWith(5000L, 5000L);

    restarts.started();
    pass(11);
    assertThat(restarts.delay()).hasMillis(10);
  }

  @Test
  void boltThatOpenedOnceAndThenThriceDoesNotNeedsANewJvm() {
    assertThat(crashAfter(0)).isFalse();

    assertThat(List.of(crashInPrepare(), crashInPrepare(), crashInPrepare()))
        .containsExactly(false, false, true);
  }

  @Test
  void openingStartsTheCountOfFailedOpensAgain() {
    for (int i = 0; i < 10; i++) {
      work++;
      assertThat(List.of(crashAfter(0), crashInPrepare(), crashInPrepare())).containsOnly(false);
    }
  }

  @Test
  void boltThatNeverOpensGetsHalfAMinute() {
    for (int second = 0; second < 30; second++) {
      assertThat(crashInPrepare()).isFalse();
      pass(1);
    }

    assertThat(crashInPrepare()).isTrue();
  }

  @Test
  void fewCrashesAreNotEnoughHoweverFarApart() {
    for (int i = 0; i < 4; i++) {
      assertThat(crashInPrepare()).isFalse();
      pass(60);
    }

    assertThat(crashInPrepare()).isTrue();
  }

  @Test
  void boltThatOpensButGetsNothingDoneNeedsANewJvm() {
    for (int i = 0; i < 6; i++) {
      assertThat(crashAfter(5)).isFalse();
    }

    assertThat(crashAfter(5)).isTrue();
  }

  @Test
  void boltThatWorksBetweenItsCrashesKeepsItsJvm() {
    for (int i = 0; i < 100; i++) {
      work++;
      assertThat(crashAfter(5)).isFalse();
    }
  }

  @Test
  void quietBoltThatCrashesNowAndThenKeepsItsJvm() {
    for (int i = 0; i < 100; i++) {
      assertThat(crashAfter(11)).isFalse();
    }
  }
}
