package dev.gale.runtime.health;

/**
 * Notices that a worker has no tuples. It learns the lulls between them, so that a topology with a
 * tuple a minute does not turn idle before each.
 */
final class IdleWatch {
  private static final long LEAST_PATIENCE_SECONDS = 8;
  private static final long MOST_PATIENCE_SECONDS = 600;
  private static final int LULLS = 3;

  private final UsualPause lull = new UsualPause();
  private long tuples;
  private long calmSeconds;
  private long lastTupleAt;
  private long busySince;

  IdleWatch(long startMillis) {
    lastTupleAt = startMillis;
  }

  /** Call once a second, with a count that rises with each tuple. */
  void look(long count, long nowMillis) {
    if (count == tuples) {
      calmSeconds++;
      return;
    }
    if (isIdle()) {
      busySince = nowMillis;
    }
    if (tuples > 0) {
      lull.ended(calmSeconds, nowMillis);
    }
    tuples = count;
    calmSeconds = 0;
    lastTupleAt = nowMillis;
  }

  boolean isIdle() {
    long patience = Math.min(MOST_PATIENCE_SECONDS, LULLS * lull.seconds());
    return tuples == 0 || calmSeconds >= Math.max(LEAST_PATIENCE_SECONDS, patience);
  }

  long changedAt() {
    return isIdle() ? lastTupleAt : busySince;
  }

  long lastTupleAt() {
    return lastTupleAt;
  }
}
