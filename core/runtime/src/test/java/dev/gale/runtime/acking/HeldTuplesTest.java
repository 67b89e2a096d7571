package dev.gale.runtime.acking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.runtime.stats.StreamCounters;
import org.junit.jupiter.api.Test;

class HeldTuplesTest {
  private static final long KEEP = 1000;

  private long now;
  private final HeldTuples held = new HeldTuples(KEEP, () -> now);

  @Test
  void keepsAnUnackedTupleAmongManyAckedOnes() {
    hold(1);
    for (int root = 2; root < 10_000; root++) {
      hold(root).settle();
    }

    assertThat(held.unsettled()).extracting(tuple -> tuple.root(0)).containsExactly(1L);
  }

  @Test
  void staysBoundedBehindABoltThatNeverAcks() {
    for (int root = 1; root <= 100_000; root++) {
      now++;
      hold(root);
    }

    assertThat(held.unsettled())
        .hasSizeLessThan(5 * (int) KEEP)
        .extracting(tuple -> tuple.root(0))
        .contains(100_000 - KEEP, 100_000L);
  }

  @Test
  void staysBoundedHoweverFastTuplesCome() {
    for (int root = 1; root <= 1_000_000; root++) {
      hold(root);
    }

    assertThat(held.unsettled()).hasSizeBetween(65_536, 2 * 65_536);
  }

  private Lineage hold(long root) {
    Lineage tuple = new Lineage(root, 1, new StreamCounters());
    held.add(tuple);
    return tuple;
  }
}
