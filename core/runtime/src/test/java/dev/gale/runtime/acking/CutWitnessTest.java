package dev.gale.runtime.acking;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CutWitnessTest {
  private final Ledger ledger = new Ledger(0, 0);
  private final CutWitness witness = new CutWitness(ledger);

  private long begin(String id, long edges) {
    long root = ledger.begin(id, 0, 0);
    ledger.sent(root, edges);
    return root;
  }

  @Test
  void treeIsPastTheCutIfAnyOfItsAcksFollowsThatBoltsMarker() {
    long before = begin("before", 0b11);
    long straddling = begin("straddling", 0b11);
    witness.readingFrom(1);
    witness.accept(before, 0b01);
    witness.accept(RootId.markerFor(0), 0);
    witness.accept(straddling, 0b01);
    witness.readingFrom(2);
    witness.accept(before, 0b10);
    witness.accept(straddling, 0b10);

    Ledger.Outcome outcome = new Ledger.Outcome();
    assertThat(ledger.takeEnded(outcome)).isEqualTo("before");
    assertThat(witness.endedPastCut(outcome)).isFalse();
    assertThat(ledger.takeEnded(outcome)).isEqualTo("straddling");
    assertThat(witness.endedPastCut(outcome)).isTrue();
    assertThat(witness.markers()).isEqualTo(1);
  }
}
