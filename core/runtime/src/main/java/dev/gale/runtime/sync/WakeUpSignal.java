package dev.gale.runtime.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/**
 * Tells one thread that there is something to look at. The thread clears the signal before it
 * looks, so no wake-up is lost. It is unparked only while it waits here, never out of user code's
 * own waits.
 */
public final class WakeUpSignal extends Padded {
  private static final VarHandle STATE = Handles.of(MethodHandles.lookup(), "state", int.class);
  private static final int CLEAR = 0;
  private static final int RAISED = 1;
  private static final int WAITING = 2;

  /** Waiting, but not to be woken for what can wait. */
  private static final int DOZING = 3;

  private static final int RAISED_WHILE_DOZING = 4;

  @SuppressWarnings("UnusedVariable") // Used through its handle.
  private int state;

  private final Thread owner;
  private final LongConsumer park;

  public WakeUpSignal(Thread owner) {
    this(owner, LockSupport::parkNanos);
  }

  /** {@code park} waits for at most so many nanoseconds, and may return early for no reason. */
  public WakeUpSignal(Thread owner, LongConsumer park) {
    this.owner = owner;
    this.park = park;
  }

  /** For any thread. */
  public void raise() {
    if ((int) STATE.getAndSet(this, RAISED) >= WAITING) {
      LockSupport.unpark(owner);
    }
  }

  /** Like {@link #raise}, but lets a thread in {@link #doze} wait out its time. */
  public void raiseWithoutHurry() {
    // Also over the same value, so that the owner sees what was written before.
    if (!STATE.compareAndSet(this, DOZING, RAISED_WHILE_DOZING)
        && !STATE.compareAndSet(this, RAISED_WHILE_DOZING, RAISED_WHILE_DOZING)) {
      raise();
    }
  }

  /** Cheap enough to ask after every tuple. */
  public boolean isRaised() {
    return (int) STATE.getOpaque(this) == RAISED;
  }

  /** Whether its thread waits here now. For any thread. */
  public boolean isAwaited() {
    return (int) STATE.getOpaque(this) >= WAITING;
  }

  /** Returns whether the signal had been raised. */
  public boolean clear() {
    return isRaised() && (int) STATE.getAndSet(this, CLEAR) == RAISED;
  }

  /** Waits until the signal is raised, or at most so long. It stays raised until cleared. */
  public void await(long nanos) {
    if (STATE.compareAndSet(this, CLEAR, WAITING)) {
      park(nanos);
      STATE.compareAndSet(this, WAITING, CLEAR);
    }
  }

  /** A short {@link #await} that only {@link #raise} ends. Returns false if that has ended it. */
  public boolean doze(long nanos) {
    if (!STATE.compareAndSet(this, CLEAR, DOZING)) {
      return false;
    }
    park(nanos);
    return STATE.compareAndSet(this, DOZING, CLEAR)
        || STATE.compareAndSet(this, RAISED_WHILE_DOZING, RAISED);
  }

  private void park(long nanos) {
    // An interrupt that user code left behind would turn every wait into a spin.
    Thread.interrupted();
    park.accept(nanos);
  }

  public Thread owner() {
    return owner;
  }

  public boolean isOwnedByCurrentThread() {
    return Thread.currentThread() == owner;
  }
}
