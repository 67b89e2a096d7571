package dev.gale.bench.probe;

import java.util.Map;

/** What one spout task has emitted and what has come back, and whether it may go on. */
public final class SourceAccount {
  /** Enough to travel every edge of every shape, and too few to fill a queue. */
  private static final int NUDGE_TUPLES = 200;

  public final Tally emitted = new Tally();
  public final Tally acked = new Tally();
  public final Tally failed = new Tally();

  private final Probe probe;
  private volatile boolean stopped;
  private long emittedAtStop;

  public SourceAccount(Map<String, Object> conf, int task) {
    probe = Probe.attach(conf, Integer.toString(task), this::report);
  }

  /** Ask before each {@code nextTuple}. */
  public boolean mayEmit() {
    if (!probe.stopRequested()) {
      return true;
    }
    long count = emitted.total().count();
    long nudges = probe.nudges();
    emittedAtStop = nudges == 0 ? count : emittedAtStop;
    stopped = count >= emittedAtStop + nudges * NUDGE_TUPLES;
    return !stopped;
  }

  private TaskReport report() {
    // Read first: while it is true, the emitted total stands still.
    boolean hasStopped = stopped;
    return new TaskReport.Source(
        emitted.total(), acked.total(), failed.total().count(), hasStopped);
  }
}
