package dev.gale.runtime.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock that costs its owner no atomic instruction until another thread first takes it. From then
 * on it is an ordinary lock for all. Most collectors only ever see their executor's thread.
 *
 * <p>The owner raises a flag and then checks that the bias stands, with no fence between the two.
 * The revoking thread supplies that fence: to take a thread's stack trace the JVM must stop it at a
 * safepoint, which orders its memory accesses. That is HotSpot's promise and not the language's, so
 * tests/stress races the lock with jcstress.
 */
public final class BiasedLock extends Padded {
  private static final VarHandle IS_OWNER_INSIDE =
      Handles.of(MethodHandles.lookup(), "isOwnerInside", boolean.class);
  private static final VarHandle IS_BIASED =
      Handles.of(MethodHandles.lookup(), "isBiased", boolean.class);

  private final Thread owner;
  private final ReentrantLock shared = new ReentrantLock();

  @SuppressWarnings("UnusedVariable") // Used through its handle.
  private boolean isOwnerInside;

  private boolean isBiased = true;

  public BiasedLock(Thread owner) {
    this.owner = owner;
  }

  /** Takes the lock. Pass the result to {@link #unlock}. */
  public boolean lock() {
    if (Thread.currentThread() == owner) {
      IS_OWNER_INSIDE.setOpaque(this, true);
      if ((boolean) IS_BIASED.getOpaque(this)) {
        return true;
      }
      IS_OWNER_INSIDE.setOpaque(this, false);
    }
    lockShared();
    return false;
  }

  public void unlock(boolean wasBiased) {
    if (wasBiased) {
      IS_OWNER_INSIDE.setOpaque(this, false);
    } else {
      shared.unlock();
    }
  }

  /** For the owner, outside the lock, after another thread's visit that is not likely to recur. */
  public void restoreBias() {
    shared.lock();
    try {
      IS_BIASED.setVolatile(this, true);
    } finally {
      shared.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller's finally block unlocks.
  private void lockShared() {
    shared.lock();
    if (isBiased) {
      IS_BIASED.setVolatile(this, false);
      fenceOwner();
      while ((boolean) IS_OWNER_INSIDE.getVolatile(this)) {
        Thread.onSpinWait();
      }
      fenceOwner();
    }
  }

  @SuppressWarnings("ReturnValueIgnored") // Called for the safepoint.
  private void fenceOwner() {
    owner.getStackTrace();
  }
}
