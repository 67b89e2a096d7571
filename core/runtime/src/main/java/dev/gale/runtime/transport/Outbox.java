package dev.gale.runtime.transport;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.sync.BiasedLock;
import dev.gale.runtime.sync.Handles;
import dev.gale.runtime.sync.Padded;
import dev.gale.runtime.sync.WakeUpSignal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that one executor sends. Write to it under {@link #lock}, and call {@link #wrote} after.
 *
 * <p>A slow sender hands over each write at once. A fast one batches: a batch leaves when it is
 * full, when the executor goes idle, or on the {@link Flusher}'s timer.
 */
public final class Outbox extends Padded {
  private static final VarHandle IS_BATCHING =
      Handles.of(MethodHandles.lookup(), "isBatching", boolean.class);

  /** More writes than this in one flush period start batching. */
  private static final int FAST_WRITES = 8;

  private static final int SLOW_WRITES = 2;

  /** A wake-up usually ends a wait for credit. This bounds it for credit that grows without one. */
  private static final long CREDIT_POLL_NANOS = 10_000_000;

  private static final long SHORT_POLL_NANOS = 1_000_000;

  public final BiasedLock lock;
  final WakeUpSignal wakeUp;
  final WrittenLinks written = new WrittenLinks();

  /**
   * That of the next executor on the same thread, which idles and waits for credit with this one.
   */
  @Nullable Outbox follower;

  private final TupleWeigher weigher;
  private final LongSupplier nanoClock;
  private final ValueSizes sizes = new ValueSizes();
  private volatile Exchange exchange;
  private final PlannedExecutor executor;
  private final @Nullable Link[] linkByExecutor;
  private final @Nullable AckLink[] ackLinkByExecutor;
  private final List<Link> links = new CopyOnWriteArrayList<>();
  private final List<AckLink> ackLinks = new CopyOnWriteArrayList<>();

  @SuppressWarnings("UnusedVariable") // Used through its handle.
  private boolean isBatching;

  private long lastTupleBytes;
  private int writes;
  private int writesAtPeriodStart;
  private long periodStart;
  private int writesAtLastTimer;
  private boolean isOutOfCredit;
  private boolean isFarOverLimit;
  private volatile boolean isBackPressured;

  Outbox(Exchange exchange, PlannedExecutor executor, WakeUpSignal wakeUp, int executors) {
    this.exchange = exchange;
    weigher = exchange.weigher;
    nanoClock = exchange.nanoClock;
    this.executor = executor;
    lock = new BiasedLock(wakeUp.owner());
    this.wakeUp = wakeUp;
    linkByExecutor = new Link[executors];
    ackLinkByExecutor = new AckLink[executors];
    periodStart = nanoClock.getAsLong();
  }

  public WakeUpSignal wakeUp() {
    return wakeUp;
  }

  /** The weight of a tuple that is passed by reference. */
  int weigh(List<Object> values, int stream) {
    return weigh(sizes.of(values, stream, (boolean) IS_BATCHING.getOpaque(this)));
  }

  int weigh(long bytes) {
    lastTupleBytes = bytes;
    return weigher.weigh(bytes);
  }

  /** About what the values that were sent last hold. */
  public long lastTupleBytes() {
    return lastTupleBytes;
  }

  void moveTo(Exchange successor) {
    exchange = successor;
    Arrays.fill(linkByExecutor, null);
    links.clear();
    written.forget();
  }

  public Link linkTo(int target) {
    Link link = linkByExecutor[target];
    return link != null ? link : connect(target);
  }

  private Link connect(int target) {
    Link link = exchange.connect(this, executor, target);
    linkByExecutor[target] = link;
    links.add(link);
    return link;
  }

  /** Sends a report to the spout that tracks its tree. */
  public void report(long report, long edges, boolean mayMerge) {
    int spout = RootId.executor(report);
    AckLink link = spout < ackLinkByExecutor.length ? ackLinkByExecutor[spout] : null;
    if (link == null) {
      link = connectAcks(spout);
    }
    if (link != null && link.pipe.write(report, edges, mayMerge)) {
      link.flush();
    }
  }

  /** Null for a tree of another topology, which a tuple from stored state can name. */
  private @Nullable AckLink connectAcks(int spout) {
    AckLink link = exchange.connectAcks(executor, spout);
    if (link != null) {
      ackLinkByExecutor[spout] = link;
      ackLinks.add(link);
    }
    return link;
  }

  /** Ends an emit, ack or fail. */
  public void wrote() {
    writes++;
    if (!(boolean) IS_BATCHING.getOpaque(this)) {
      handOverAtOnce();
    }
  }

  /**
   * In place of {@link #wrote}, ends the ack of a tuple that has others anchored to it. That seldom
   * ends a tree, so a dry spout is spared a wake-up for each bolt.
   */
  public void wroteAckOfAnchor() {
    writes++;
    if (!(boolean) IS_BATCHING.getOpaque(this)) {
      for (AckLink link : ackLinks) {
        link.flush(/* isUrgent= */ false);
      }
      handOverAtOnce();
    }
  }

  private void handOverAtOnce() {
    flushAndForget();
    long now = nanoClock.getAsLong();
    if (now - periodStart > Flusher.PERIOD_NANOS) {
      periodStart = now;
      writesAtPeriodStart = writes;
    } else if (writes - writesAtPeriodStart > FAST_WRITES) {
      IS_BATCHING.setVolatile(this, true);
      exchange.flusher.watch(this);
    }
  }

  /**
   * Returns whether the timer is still needed. A write may just miss the end of batching, so one
   * more flush follows it.
   */
  boolean flushOnTimer() {
    boolean wasBatching = (boolean) IS_BATCHING.getVolatile(this);
    int soFar = writes;
    if (wasBatching && soFar - writesAtLastTimer <= SLOW_WRITES) {
      IS_BATCHING.setVolatile(this, false);
    }
    writesAtLastTimer = soFar;
    flush();
    return wasBatching;
  }

  /** For any thread, with no lock. */
  public void flush() {
    for (AckLink link : ackLinks) {
      link.flush();
    }
    written.flush();
  }

  /** For the executor's thread, outside the lock. */
  public void flushBeforeIdling() {
    if (follower != null) {
      follower.flushBeforeIdling();
    }
    if (!written.areMany()) {
      flush();
      return;
    }
    boolean held = lock.lock();
    try {
      flushAndForget();
    } finally {
      lock.unlock(held);
    }
  }

  private void flushAndForget() {
    flush();
    if (written.areMany()) {
      written.forget();
    }
  }

  /** Also hands over what earlier flushes had to leave, for want of a connection. */
  void flushAll() {
    flush();
    links.forEach(Link::flush);
  }

  void ranOutOfCredit(boolean isFarOver) {
    isFarOverLimit |= isFarOver;
    if (!isOutOfCredit) {
      isOutOfCredit = true;
      wakeUp.raise();
    }
  }

  /**
   * Whether the executor should take no new work. The executor is woken when this becomes true. For
   * its thread, after it has cleared the wake-up signal.
   */
  public boolean isCongested() {
    if (isOutOfCredit) {
      boolean held = lock.lock();
      try {
        isOutOfCredit = starvedLink() != null;
        isBackPressured = isOutOfCredit;
      } finally {
        lock.unlock(held);
      }
    }
    return isOutOfCredit || (follower != null && follower.isCongested());
  }

  /** Waits a little for credit, or for a wake-up. For the executor's thread, while congested. */
  public void awaitCredit() {
    if (follower == null || isOutOfCredit) {
      awaitOwnCredit();
    } else {
      flush();
      follower.awaitCredit();
    }
  }

  private void awaitOwnCredit() {
    flush();
    Link starved = starvedLink();
    if (starved == null) {
      return;
    }
    starved.requestWakeUp();
    boolean isInLoop = starved.spec.isInLoop();
    if (isInLoop || exchange.isCutting) {
      exchange.keepLoopTurning(executor);
    }
    if (starved.hasCredit()) {
      return;
    }
    if (wakeUp.isOwnedByCurrentThread()) {
      wakeUp.await(isInLoop ? SHORT_POLL_NANOS : CREDIT_POLL_NANOS);
    } else {
      LockSupport.parkNanos(this, SHORT_POLL_NANOS);
    }
  }

  /**
   * Call at the end of an emit, outside the lock. As on Storm, an emit normally returns at once.
   * Only a caller that goes on emitting far past its credit has to wait, or memory would run out.
   */
  public void restrainEmitter(WaitPolicy policy) {
    if (isFarOverLimit) {
      waitInEmit(policy);
    }
  }

  /** Asked again and again while an emit waits. */
  public interface WaitPolicy {
    boolean keepsWaiting(PlannedExecutor receiver, long nanosSoFar);
  }

  private void waitInEmit(WaitPolicy policy) {
    long start = nanoClock.getAsLong();
    isFarOverLimit = false;
    isBackPressured = true;
    boolean wasInterrupted = false;
    for (Link starved = starvedLink();
        starved != null && policy.keepsWaiting(starved.spec.to(), nanoClock.getAsLong() - start);
        starved = starvedLink()) {
      wasInterrupted |= Thread.interrupted();
      if (wakeUp.isOwnedByCurrentThread()) {
        wakeUp.clear();
      }
      awaitOwnCredit();
    }
    isBackPressured = false;
    wakeUp.raise(); // Whatever it was raised for meanwhile is still to be done.
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A link with no credit, in a loop if there is one, since only those can deadlock. */
  private @Nullable Link starvedLink() {
    Link starved = null;
    for (Link link : links) {
      if ((starved == null || link.spec.isInLoop()) && !link.hasCredit()) {
        starved = link;
      }
    }
    return starved;
  }

  /** For any thread. */
  public boolean isBackPressured() {
    return isBackPressured;
  }
}
