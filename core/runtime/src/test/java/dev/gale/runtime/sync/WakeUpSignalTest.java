package dev.gale.runtime.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WakeUpSignalTest {
  private static final long FOR_EVER = TimeUnit.DAYS.toNanos(1);

  private Predicate<WakeUpSignal> wait = signal -> signal.doze(FOR_EVER);
  private final FutureTask<Boolean> result = new FutureTask<>(() -> wait.test(this.signal));
  private final Thread owner = new Thread(result);
  private final WakeUpSignal signal = new WakeUpSignal(owner);

  private void startWaiting() {
    owner.start();
    while (owner.getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Test
  void whatCanWaitIsSeenOnceADozeHasRunOut() throws Exception {
    startWaiting();
    signal.raiseWithoutHurry();
    signal.raiseWithoutHurry();
    assertThat(signal.isRaised()).isFalse();

    LockSupport.unpark(owner); // As its time would.

    assertThat(result.get()).isTrue();
    assertThat(signal.clear()).isTrue();
  }

  @Test
  void whatIsUrgentEndsADozeAlsoAfterWhatCanWait() throws Exception {
    startWaiting();
    signal.raiseWithoutHurry();
    signal.raise();

    assertThat(result.get()).isFalse();
    assertThat(signal.clear()).isTrue();
  }

  @Test
  void anythingEndsAnOrdinaryWait() throws Exception {
    wait =
        waiting -> {
          waiting.await(FOR_EVER);
          return waiting.clear();
        };
    startWaiting();
    signal.raiseWithoutHurry();

    assertThat(result.get()).isTrue();
  }
}
