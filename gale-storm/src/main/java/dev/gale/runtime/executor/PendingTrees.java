package dev.gale.runtime.executor;

import dev.gale.runtime.acking.Ledger;
import dev.gale.runtime.routing.Route;
import dev.gale.runtime.routing.Target;
import dev.gale.runtime.stats.LatencySampler;
import dev.gale.runtime.stats.StreamTally;
import dev.gale.runtime.sync.BiasedLock;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.spout.ISpout;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the tuple trees of one spout instance, and tells its tasks how they end. */
final class PendingTrees implements Tracking<Object> {
  private static final Logger LOG = LoggerFactory.getLogger(PendingTrees.class);
  private static final int STREAM_BITS = 16;

  private final Instance instance;
  private final BiasedLock lock;
  private final Ledger ledger;
  private final Ledger.Outcome outcome = new Ledger.Outcome();
  private final LatencySampler sampler = new LatencySampler();
  private final Emitter[] emitterByOffset;
  private final StreamTally[] tallyByStream;

  PendingTrees(Instance instance, Emitter[] emitterByOffset) {
    this.instance = instance;
    this.emitterByOffset = emitterByOffset;
    lock = instance.outbox.lock;
    Executor executor = instance.executor;
    ledger = new Ledger(executor.planned.index(), ThreadLocalRandom.current().nextInt());
    instance.locked(() -> executor.endpoint.ackInbox().sendTo(ledger));
    tallyByStream = new StreamTally[executor.worker.surroundings().streams().size()];
  }

  int count() {
    return ledger.pending();
  }

  @Override
  public void sendCopies(
      Task task, Route route, Target[] targets, List<Object> values, Object messageId) {
    if (tallyByStream[route.stream()] == null) {
      tallyByStream[route.stream()] = route.tally();
    }
    int tag = task.offset() << STREAM_BITS | route.stream();
    long root = ledger.begin(messageId, tag, sampler.start(task.hasHooks()));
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
    if (edges == 0) {
      instance.bell.ring();
    }
  }

  /**
   * Takes in the bolts' reports and tells the spouts of the trees that have ended. Returns whether
   * there were any. For the executor's thread.
   *
   * @param isTimeoutOver whether to fail the trees that have been pending too long
   */
  boolean settle(boolean isTimeoutOver) {
    int ended;
    boolean held = lock.lock();
    try {
      instance.executor.endpoint.ackInbox().drain();
      if (isTimeoutOver) {
        ledger.rotate();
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

  private void tellNext() {
    Object messageId;
    boolean held = lock.lock();
    try {
      messageId = ledger.takeEnded(outcome);
    } finally {
      lock.unlock(held);
    }
    StreamTally tally = tallyByStream[outcome.tag & ((1 << STREAM_BITS) - 1)];
    long nanos =
        outcome.startedAt == LatencySampler.UNTIMED ? -1 : System.nanoTime() - outcome.startedAt;
    if (!outcome.isAcked) {
      tally.failed++;
    } else {
      tally.acked++;
      if (nanos >= 0) {
        tally.sampleAck(nanos);
      }
    }
    tell(emitterByOffset[outcome.tag >>> STREAM_BITS], messageId, outcome.isAcked, nanos);
  }

  /** Calls the spout's {@code ack} or {@code fail}. A negative latency is unknown. */
  static void tell(Emitter emitter, Object messageId, boolean isAcked, long nanos) {
    Task task = emitter.task;
    if (emitter.isDebug) {
      LOG.info("SPOUT {} message {}", isAcked ? "Acking" : "Failing", messageId);
    }
    ISpout spout = (ISpout) task.component();
    if (isAcked) {
      spout.ack(messageId);
    } else {
      spout.fail(messageId);
    }
    if (task.hasHooks()) {
      Long millis = nanos < 0 ? null : TimeUnit.NANOSECONDS.toMillis(nanos);
      if (isAcked) {
        new SpoutAckInfo(messageId, task.id(), millis).applyOn(task.context());
      } else {
        new SpoutFailInfo(messageId, task.id(), millis).applyOn(task.context());
      }
    }
  }
}
