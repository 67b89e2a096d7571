package dev.gale.runtime.acking;

import java.util.BitSet;

/**
 * Stands in front of a ledger, and sees which trees a cut goes through. Each bolt puts a marker
 * among its reports as it passes the cut, so a tree with a later report is not wholly before it.
 * Not thread-safe.
 */
public final class CutTracker implements AckSink {
  private final Ledger ledger;
  private final BitSet boltsPastCut = new BitSet();
  private final BitSet slotsPastCut = new BitSet();
  private int bolt;
  private boolean isPastCut;

  public CutTracker(Ledger ledger) {
    this.ledger = ledger;
  }

  @Override
  public void readingFrom(int bolt) {
    this.bolt = bolt;
    isPastCut = boltsPastCut.get(bolt);
  }

  @Override
  public void accept(long report, long edges) {
    if (RootId.isMarker(report)) {
      boltsPastCut.set(bolt);
      isPastCut = true;
      return;
    }
    if (isPastCut && ledger.isOpen(report)) {
      slotsPastCut.set(RootId.slot(report));
    }
    ledger.accept(report, edges);
  }

  public int markers() {
    return boltsPastCut.cardinality();
  }

  /** Ask once for each tree that has ended. */
  public boolean endedPastCut(Ledger.Outcome outcome) {
    boolean isPast = slotsPastCut.get(outcome.slot);
    if (isPast) {
      slotsPastCut.clear(outcome.slot);
    }
    return isPast;
  }

  public void reset() {
    boltsPastCut.clear();
    slotsPastCut.clear();
    isPastCut = false;
  }
}
