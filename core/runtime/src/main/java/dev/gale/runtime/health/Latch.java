package dev.gale.runtime.health;

/** Turns a yes or no of each second into one that does not flicker. */
final class Latch {
  /** So many seconds of no do not break a run that has yet to turn it on. */
  private static final int TOLERANCE = 2;

  private final int onset;
  private final int release;
  private int hits;
  private int misses;
  private long sinceMillis;

  /** It is on from {@code onset} seconds of yes until more than {@code release} of no in a row. */
  Latch(int onset, int release) {
    this.onset = onset;
    this.release = release;
  }

  /** {@code millis} is when it began, should this be the first yes. */
  void observe(boolean holds, long millis) {
    if (holds) {
      if (hits == 0) {
        sinceMillis = millis;
      }
      hits = Math.min(onset, hits + 1);
      misses = 0;
    } else if (hits > 0 && ++misses > (isOn() ? release : TOLERANCE)) {
      hits = 0;
    }
  }

  boolean isOn() {
    return hits == onset;
  }

  /** Whether it is on, or on its way there. */
  boolean hasBegun() {
    return hits > 0;
  }

  long sinceMillis() {
    return sinceMillis;
  }
}
