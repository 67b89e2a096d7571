package dev.gale.runtime.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells one thread that there is something to look at. The thread answers the bell before it looks,
 * so no ring is lost. It is unparked only while it waits here, never out of user code's own waits.
 */
public final class Doorbell extends Padded {
  private static final VarHandle STATE = Handles.of(MethodHandles.lookup(), "state", int.class);
  private static final int QUIET = 0;
  private static final int RUNG = 1;
  private static final int WAITING = 2;

  @SuppressWarnings("UnusedVariable") // Used through its handle.
  private int state;

  private final Thread owner;

  public Doorbell(Thread owner) {
    this.owner = owner;
  }

  /** For any thread. */
  public void ring() {
    if ((int) STATE.getAndSet(this, RUNG) == WAITING) {
      LockSupport.unpark(owner);
    }
  }

  /** Cheap enough to ask after every tuple. */
  public boolean isRung() {
    return (int) STATE.getOpaque(this) == RUNG;
  }

  /** Silences the bell, and says whether it had been rung. */
  public boolean answer() {
    return isRung() && (int) STATE.getAndSet(this, QUIET) == RUNG;
  }

  /** Waits until the bell is rung, or at most so long. It stays rung until answered. */
  public void await(long nanos) {
    if (STATE.compareAndSet(this, QUIET, WAITING)) {
      // An interrupt that user code left behind would turn every wait into a spin.
      Thread.interrupted();
      LockSupport.parkNanos(this, nanos);
      STATE.compareAndSet(this, WAITING, QUIET);
    }
  }

  public Thread owner() {
    return owner;
  }

  public boolean isOwnedByCurrentThread() {
    return Thread.currentThread() == owner;
  }
}
