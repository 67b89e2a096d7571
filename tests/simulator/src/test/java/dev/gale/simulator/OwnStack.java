package dev.gale.simulator;

import java.util.concurrent.Semaphore;

/**
 * A real thread on which a step can stand still. It runs only while its caller waits, so a seed
 * still repeats.
 */
final class OwnStack {
  final Thread thread = new Thread(this::serve, "simulated");

  private final Semaphore ownTurn = new Semaphore(0);
  private final Semaphore callersTurn = new Semaphore(0);
  private final Runnable step;
  private boolean isSuspended;
  private boolean isClosed;
  private Throwable thrown;

  OwnStack(Runnable step) {
    this.step = step;
    thread.setDaemon(true);
    thread.start();
  }

  boolean isSuspended() {
    return isSuspended;
  }

  /** Begins a step or goes on with one, and returns when that ends or is suspended. */
  void resume() {
    if (!isClosed) {
      handOver();
    }
    if (thrown != null) {
      throw new AssertionError("A step threw " + thrown, thrown);
    }
  }

  private void handOver() {
    ownTurn.release();
    callersTurn.acquireUninterruptibly();
  }

  /** For the step itself. */
  void suspend() {
    if (!isClosed) {
      isSuspended = true;
      callersTurn.release();
      ownTurn.acquireUninterruptibly();
      isSuspended = false;
    }
    if (isClosed) {
      throw new PlannedFailure();
    }
  }

  /** Unwinds a suspended step, and ends the thread. */
  void close() {
    isClosed = true;
    handOver();
  }

  private void serve() {
    for (ownTurn.acquireUninterruptibly(); !isClosed; ownTurn.acquireUninterruptibly()) {
      try {
        step.run();
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      if (isClosed) {
        break;
      }
      callersTurn.release();
    }
    callersTurn.release();
  }
}
