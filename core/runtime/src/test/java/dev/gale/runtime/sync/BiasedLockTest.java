package dev.gale.runtime.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.RepeatedTest;

class BiasedLockTest {
  private static final int ROUNDS = 40;
  private static final int INTRUSIONS = 2000;

  private long count;

  /** Each round revokes a fresh bias while its owner is taking the lock as fast as it can. */
  @RepeatedTest(5)
  void losesNoUpdateWhenAnotherThreadBreaksIn() {
    for (int round = 0; round < ROUNDS; round++) {
      count = 0;
      BiasedLock lock = new BiasedLock(Thread.currentThread());
      CompletableFuture<Void> intruder =
          CompletableFuture.runAsync(
              () -> {
                for (int i = 0; i < INTRUSIONS; i++) {
                  increment(lock);
                }
              });
      long own = 0;
      for (; !intruder.isDone(); own++) {
        increment(lock);
      }
      intruder.join();

      assertThat(count).isEqualTo(own + INTRUSIONS);
    }
  }

  private void increment(BiasedLock lock) {
    boolean held = lock.lock();
    try {
      long read = count;
      Thread.onSpinWait();
      count = read + 1;
    } finally {
      lock.unlock(held);
    }
  }
}
