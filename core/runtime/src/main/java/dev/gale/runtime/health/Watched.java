package dev.gale.runtime.health;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.sampling.ThreadPosition;
import dev.gale.runtime.stats.ExecutorCounters;

/** An executor, as another thread sees it. */
public interface Watched {
  PlannedExecutor planned();

  ExecutorCounters counters();

  /** The weight of the tuples that wait for it. */
  long queued();

  boolean isBackPressured();

  /** Whether it is due to open and has not, for the first time or after a crash. */
  boolean isOpening();

  /** Whether its thread waits for Gale to wake it. */
  boolean isWaiting();

  /** Stops every thread for a moment, so ask only when something seems wrong. */
  ThreadPosition position();
}
