package dev.gale.runtime.acking;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CutTrackerTest {
  private final Ledger ledger = new Ledger(0, 0);
  private final CutTracker cutTracker = new CutTracker(ledger);

  private long begin(String id, long edges) {
    long root = ledger.begin(id, 0, 0);
    ledger.sent(root, edges);
    return root;
  }

  @Test
  void treeIsPastTheCutIfAnyOfItsAcksFollowsThatBoltsMarker() {
    long before = begin("before", 0b11);
    long straddling = begin("straddling", 0b11);
    cutTracker.readingFrom(1);
    cutTracker.accept(before, 0b01);
    cutTracker.accept(RootId.markerFor(0), 0);
    cutTracker.accept(straddling, 0b01);
    cutTracker.readingFrom(2);
    cutTracker.accept(before, 0b10);
    cutTracker.accept(straddling, 0b10);

    Ledger.Outcome outcome = new Ledger.Outcome();
    assertThat(ledger.takeEnded(outcome)).isEqualTo("before");
    assertThat(cutTracker.endedPastCut(outcome)).isFalse();
    assertThat(ledger.takeEnded(outcome)).isEqualTo("straddling");
    assertThat(cutTracker.endedPastCut(outcome)).isTrue();
    assertThat(cutTracker.markers()).isEqualTo(1);
  }
}
