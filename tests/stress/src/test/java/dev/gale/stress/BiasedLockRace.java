package dev.gale.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.gale.runtime.sync.BiasedLock;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * One thread breaks in while the owner takes the lock as fast as it can, and again after the owner
 * has restored the bias. The result has a 1 for a torn read, and then for a lost update.
 */
@JCStressTest
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "Each saw all that the other had written")
@Outcome(expect = FORBIDDEN, desc = "Both were inside, or a write was seen late")
@State
public class BiasedLockRace {
  private static final int VISITS = 2;
  private static final int SPINS_INSIDE = 16;

  private volatile BiasedLock published;
  private volatile int visits;
  private volatile boolean isRestored;

  /** Far apart, so that one write can be seen before the other. */
  private final long[] counts = new long[32];

  private long ownIncrements;
  private int tornForOwner;
  private int tornForVisitor;

  /** The lock belongs to the thread that runs this, so only that can make it. */
  @Actor
  public void owner() {
    BiasedLock lock = new BiasedLock(Thread.currentThread());
    published = lock;
    long increments = 0;
    int torn = 0;
    for (int seen = 0; seen < VISITS; ) {
      // No volatile access here, which would be the very fence that the lock does without.
      for (int i = 0; i < 256; i++, increments++) {
        torn += increment(lock, 0);
      }
      if (visits > seen) {
        seen = visits;
        lock.restoreBias();
        isRestored = true;
      }
    }
    ownIncrements = increments;
    tornForOwner = torn;
  }

  @Actor
  public void visitor() {
    while (published == null) {
      Thread.onSpinWait();
    }
    for (int visit = 1; visit <= VISITS; visit++) {
      tornForVisitor += increment(published, SPINS_INSIDE);
      visits = visit;
      while (visit < VISITS && !isRestored) {
        Thread.onSpinWait();
      }
    }
  }

  /** Returns 1 if the two counts differed. */
  private int increment(BiasedLock lock, int spins) {
    boolean held = lock.lock();
    try {
      long first = counts[0];
      long last = counts[counts.length - 1];
      for (int i = 0; i < spins; i++) {
        Thread.onSpinWait();
      }
      counts[0] = first + 1;
      counts[counts.length - 1] = last + 1;
      return first == last ? 0 : 1;
    } finally {
      lock.unlock(held);
    }
  }

  @Arbiter
  public void count(II_Result result) {
    result.r1 = Math.min(1, tornForOwner + tornForVisitor);
    result.r2 = counts[0] == ownIncrements + VISITS ? 0 : 1;
  }
}
