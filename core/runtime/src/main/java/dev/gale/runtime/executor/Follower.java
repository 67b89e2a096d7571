package dev.gale.runtime.executor;

import dev.gale.loader.UserThreads;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.routing.Callee;
import dev.gale.runtime.sync.WakeUpSignal;
import dev.gale.runtime.transport.Inbox;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chained bolt's executor on the thread of the one before it. That calls it for each tuple,
 * and gives it a turn whenever their wake-up signal is raised. It crashes and restarts by itself,
 * as any executor does, and its tuples queue meanwhile.
 */
final class Follower implements Callee {
  private static final long SHUT_OUT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  final Executor executor;

  private final PlannedExecutor leader;
  private final WakeUpSignal wakeUp;
  private final Inbox inbox;

  /** That of its executor, kept here for the path of a tuple. */
  private @Nullable BoltInstance instance;

  /** Whether the thread is in its code, or in a later follower's. Others may see it late. */
  boolean hasThread;

  Follower(PlannedExecutor leader, Executor executor) {
    this.leader = leader;
    this.executor = executor;
    wakeUp = executor.endpoint.outbox().wakeUp();
    inbox = executor.endpoint.inbox();
  }

  @Override
  public PlannedExecutor planned() {
    return executor.planned;
  }

  @Override
  public boolean sharesThread() {
    return wakeUp.isOwnedByCurrentThread();
  }

  @Override
  public boolean isReady() {
    return instance != null && instance.isLive() && !inbox.isHoldingBack();
  }

  @Override
  public void call(
      long header, List<Object> values, long root, long edge, long @Nullable [] trees) {
    BoltInstance bolts = Objects.requireNonNull(instance);
    hasThread = true;
    try {
      bolts.receive(leader, header, values, root, edge, trees);
    } catch (Throwable e) {
      bolts.crashOf(e);
      wakeUp.raise();
    } finally {
      hasThread = false;
    }
  }

  /** Does whatever it has to do besides calls, such as ticks and queued tuples. */
  void takeTurn() {
    hasThread = true;
    try {
      if (executor.isDueToOpen()) {
        start();
      }
      BoltInstance bolts = instance;
      if (bolts != null) {
        bolts.attempt(bolts::takeTurn);
      }
      if (bolts != null && !bolts.isLive()) {
        bury(bolts);
      }
      if (instance == null) {
        executor.giveFollowerItsTurn();
      }
    } finally {
      hasThread = false;
    }
  }

  private void start() {
    instance = (BoltInstance) executor.newInstance();

    if (instance != null) {
      instance.attempt(instance::open);
    }
  }

  private void bury(Instance ended) {
    instance = null;
    if (executor.recoverFrom(ended)) {
      ended.ringAfter(executor.nanosUntilRestart());
    }
  }

  /**
   * Whether another thread, which has waited so long for room at {@code receiver}, should go on
   * without. The leader is keeping the thread from this follower, and may be waiting for that one.
   */
  boolean isShutOut(PlannedExecutor receiver, long nanos) {
    return nanos > SHUT_OUT_NANOS
        && receiver.equals(planned())
        && !sharesThread()
        && !hasThread
        && executor.nanosUntilRestart() < -SHUT_OUT_NANOS;
  }

  /** The instance whose code the thread is in, if it is this one's or a later follower's. */
  UserThreads.@Nullable Owner acting() {
    return hasThread && sharesThread() && instance != null ? instance.acting() : null;
  }

  /** Call as the thread ends. */
  void end() {
    if (instance != null) {
      instance.end();
    }
    if (executor.follower != null) {
      executor.follower.end();
    }
  }
}
