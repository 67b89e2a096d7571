package dev.gale.runtime.executor;

import dev.gale.plan.KafkaWriters;
import dev.gale.plan.Repeats;
import dev.gale.runtime.acking.AckSink;
import dev.gale.runtime.acking.EndedTrees;
import dev.gale.runtime.acking.Ledger;
import dev.gale.runtime.checkpoint.KafkaPositions;
import dev.gale.runtime.checkpoint.SourcePosition;
import dev.gale.runtime.routing.Route;
import dev.gale.runtime.routing.Target;
import dev.gale.runtime.stats.LatencySampler;
import dev.gale.runtime.stats.StreamCounters;
import dev.gale.runtime.sync.BiasedLock;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.spout.ISpout;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the tuple trees of one spout instance, and tells its tasks how they end. */
final class PendingTrees implements Tracking<Object> {
  private static final Logger LOG = LoggerFactory.getLogger(PendingTrees.class);
  private static final int STREAM_BITS = 16;

  /** In place of a stream: the message was never emitted. */
  private static final int SKIPPED = (1 << STREAM_BITS) - 1;

  private static final long BLOCKED_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Instance instance;
  private final BiasedLock lock;
  private final Ledger ledger;
  private final Ledger.Outcome outcome = new Ledger.Outcome();
  private final LatencySampler sampler = new LatencySampler();
  private final Task[] tasks;
  private final ISpout[] spouts;
  private final StreamCounters[] countsByStream;
  private final @Nullable SpoutCuts cuts;

  /** What Storm would have told an acker of the last tree, until the task's hooks have seen it. */
  @Nullable List<Object> unshownStart;

  private boolean hasPositions;
  private boolean isFull;
  private boolean hasUntold;
  private volatile long settledAt;

  /** The arrays are filled as the tasks open. */
  PendingTrees(Instance instance, Task[] tasks, ISpout[] spouts) {
    this.instance = instance;
    this.tasks = tasks;
    this.spouts = spouts;
    lock = instance.outbox.lock;
    settledAt = instance.scheduler.nanoTime();
    Executor executor = instance.executor;
    ledger = new Ledger(executor.planned.index(), instance.scheduler.random().nextInt());
    cuts = executor.takesPartInCuts() ? new SpoutCuts(instance, ledger) : null;
    AckSink sink = cuts == null ? ledger : cuts.sink();
    instance.locked(() -> executor.endpoint.ackInbox().sendTo(sink));
    countsByStream = new StreamCounters[executor.worker.surroundings().streams().size()];
  }

  int count() {
    return ledger.pending();
  }

  /** Whether the acks that wait for a checkpoint take all the memory that they may. */
  boolean isFull() {
    return isFull;
  }

  boolean isEmpty() {
    return count() == 0 && !hasUntold;
  }

  /** Call once the task's spout has opened. */
  void followPositionOf(Task task) {
    SpoutCuts following = cuts;
    if (following != null) {
      Executor executor = instance.executor;
      SourcePosition position =
          task.component() instanceof SourcePosition own
              ? own
              : KafkaPositions.of(
                  task.component(),
                  executor.worker.cuts().restoredNotesOf(executor.planned.component()),
                  instance::locked);
      String spout = executor.planned.component();
      if (position == null && Repeats.feedsKafkaWriter(spout, executor.worker.plan())) {
        throw KafkaWriters.refusal("checkpoints cannot hold the position of '" + spout + "'");
      }
      instance.locked(() -> following.follow(task, position));
      hasPositions |= position != null;
    }
  }

  void closePositionOf(Task task) {
    SourcePosition position = cuts == null ? null : cuts.positionOf(task);
    if (position != null && !(task.component() instanceof SourcePosition)) {
      position.close();
    }
  }

  boolean hasPositions() {
    return hasPositions;
  }

  /** Fails every tree that has not ended, or whose effect is rolled back. Call under the lock. */
  void failAll() {
    instance.executor.endpoint.ackInbox().drain();
    ledger.failAll();
    if (cuts != null) {
      cuts.rollBack();
    }
  }

  /** Whether the restored state holds this message already, so that it is only to be acked. */
  boolean skips(Task task, Object messageId) {
    if (cuts == null || !hasPositions) {
      return false;
    }
    boolean held = lock.lock();
    try {
      if (!cuts.skips(task, messageId, task.offset() << STREAM_BITS | SKIPPED)) {
        return false;
      }
    } finally {
      lock.unlock(held);
    }
    instance.wakeUp.raise();
    return true;
  }

  static int offsetOf(int tag) {
    return tag >>> STREAM_BITS;
  }

  @Override
  public void sendCopies(
      Task task, Route route, Target[] targets, List<Object> values, Object messageId) {
    if (countsByStream[route.stream()] == null) {
      countsByStream[route.stream()] = route.counts();
    }
    int tag = task.offset() << STREAM_BITS | route.stream();
    long root = ledger.begin(messageId, tag, sampler.start(instance.isObserved));
    long edges = 0;
    try {
      for (Target target : targets) {
        long edge = ThreadLocalRandom.current().nextLong();
        edges ^= edge;
        target.send(task.offset(), values, root, edge, null);
      }
    } catch (RuntimeException | Error e) {
      ledger.discard(root);
      throw e;
    }
    ledger.sent(root, edges);
    if (instance.isObserved) {
      unshownStart = new Values(root, edges, task.id());
    }
    if (cuts != null) {
      cuts.emitted(task, messageId);
    }
    if (edges == 0) {
      instance.wakeUp.raise();
    }
  }

  /**
   * Takes in the bolts' reports and tells the spouts of the trees that have ended. Returns whether
   * there were any. For the executor's thread.
   *
   * @param isTimeoutOver asked whether to fail the trees that have been pending too long
   */
  boolean settle(BooleanSupplier isTimeoutOver) {
    if (cuts != null) {
      return settleByCuts(cuts, isTimeoutOver);
    }
    int ended;
    boolean held = lock.lock();
    try {
      instance.executor.endpoint.ackInbox().drain();
      if (isTimeoutOver.getAsBoolean()) {
        instance.executor.counters.timedOutAtLastSweep.set(failOverdueTrees());
      }
      ended = ledger.endedCount();
    } finally {
      lock.unlock(held);
    }
    for (int i = 0; i < ended && instance.isLive(); i++) {
      tellNext();
    }
    return ended > 0;
  }

  /** Returns how many there were. */
  private int failOverdueTrees() {
    int endedInTime = ledger.endedCount();
    ledger.rotate();
    int overdue = ledger.endedCount() - endedInTime;
    instance.executor.counters.timedOut.addAndGet(overdue);
    return overdue;
  }

  private boolean settleByCuts(SpoutCuts cuts, BooleanSupplier isTimeoutOver) {
    EndedTrees due;
    boolean held = lock.lock();
    try {
      cuts.advance();
      // Tuples may be queued in front of a marker, and replaying those would count them twice.
      if (!cuts.isCutting() && isTimeoutOver.getAsBoolean()) {
        failOverdueTrees();
        cuts.sortEnded();
      }
      due = cuts.takeDue();
      isFull = cuts.isFull();
      hasUntold = cuts.hasUntold();
      if (cuts.hasDue()) {
        instance.wakeUp.raise();
      }
    } finally {
      lock.unlock(held);
    }
    settledAt = instance.scheduler.nanoTime();
    for (int i = 0; due != null && i < due.size() && instance.isLive(); i++) {
      tellOutcome(due.get(i, outcome));
    }
    return due != null;
  }

  /** For the timer. A spout that blocks in its own code must not hold up every checkpoint. */
  void cutIfBlocked() {
    SpoutCuts blocked = cuts;
    if (blocked != null
        && instance.wakeUp.isRaised()
        && instance.scheduler.nanoTime() - settledAt > BLOCKED_NANOS) {
      instance.locked(
          () -> {
            if (instance.isLive()) {
              blocked.advance();
            }
          });
    }
  }

  private void tellNext() {
    Object messageId;
    boolean held = lock.lock();
    try {
      messageId = ledger.takeEnded(outcome);
    } finally {
      lock.unlock(held);
    }
    tellOutcome(messageId);
  }

  private void tellOutcome(Object messageId) {
    int stream = outcome.tag & ((1 << STREAM_BITS) - 1);
    StreamCounters counts = stream == SKIPPED ? new StreamCounters() : countsByStream[stream];
    long nanos =
        outcome.startedAt == LatencySampler.UNTIMED ? -1 : System.nanoTime() - outcome.startedAt;
    if (!outcome.isAcked) {
      counts.failed++;
    } else {
      counts.acked++;
      if (nanos >= 0) {
        counts.sampleAck(nanos);
      }
    }
    tell(offsetOf(outcome.tag), messageId, outcome.isAcked, nanos);
  }

  /** Calls the spout's {@code ack} or {@code fail}. A negative latency is unknown. */
  void tell(int offset, Object messageId, boolean isAcked, long nanos) {
    if (instance.isDebug) {
      LOG.info("SPOUT {} message {}", isAcked ? "Acking" : "Failing", messageId);
    }
    if (isAcked) {
      spouts[offset].ack(messageId);
    } else {
      spouts[offset].fail(messageId);
    }
    if (instance.isObserved) {
      Task task = tasks[offset];
      Long millis = nanos < 0 ? null : TimeUnit.NANOSECONDS.toMillis(nanos);
      if (isAcked) {
        new SpoutAckInfo(messageId, task.id(), millis).applyOn(task.context());
      } else {
        new SpoutFailInfo(messageId, task.id(), millis).applyOn(task.context());
      }
    }
  }
}
