package dev.gale.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LeasesTest {
  private final MemoryStorage storage = new MemoryStorage();
  private volatile Instant now = Instant.ofEpochSecond(1000);

  /** Its process stands still until the test moves this on. */
  private volatile Instant holdersTime = now;

  private final Leases rivals = new Leases(() -> storage, () -> now);
  private final Leases.Lease held = new Leases(() -> storage, () -> holdersTime).take("it");

  @AfterEach
  void release() {
    held.close();
    assertThat(storage.files).isEmpty();
  }

  @Test
  void holderLearnsOfARivalThatHasComeAndGone() {
    assertThat(rivals.tryTake("it")).isEmpty();
    now = now.plusSeconds(25);
    rivals.take("it").close();
    holdersTime = now;

    assertThatThrownBy(held::requireHeld).hasMessageContaining("lost its lock on it");
  }

  @Test
  void holderWhoseClockIsBehindLearnsOfItToo() {
    now = now.plusSeconds(25);
    try (var taken = rivals.take("it")) {
      assertThat(held.isHeld()).isFalse();
      assertThat(taken.isHeld()).isTrue();
    }
  }

  @Test
  void leaseThatRanOutUnnoticedIsRenewed() {
    now = now.plusSeconds(25);
    holdersTime = now;

    assertThat(held.isHeld()).isTrue();
    assertThat(rivals.tryTake("it")).isEmpty();
  }

  @Test
  void leaseThatRanOutAndCannotBeCheckedIsLost() {
    storage.isDown = true;
    assertThat(held.isHeld()).isTrue();
    holdersTime = now.plusSeconds(25);
    assertThat(held.isHeld()).isFalse();
    storage.isDown = false;
  }

  @Test
  void fullDiskDoesNotHideAnothersLease() {
    storage.isFull = true;

    assertThat(rivals.tryTake("it")).isEmpty();
  }
}
