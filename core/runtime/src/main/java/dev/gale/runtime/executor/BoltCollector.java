package dev.gale.runtime.executor;

import dev.gale.runtime.acking.Lineage;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.sync.BiasedLock;
import dev.gale.runtime.transport.Outbox;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.storm.daemon.Acker;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bolt task's collector, for any thread. It overrides all of Storm's methods that would call a
 * delegate, and the one that would wrap a single anchor in a list.
 */
final class BoltCollector extends OutputCollector {
  private static final Logger LOG = LoggerFactory.getLogger(BoltCollector.class);
  private static final Tracking<Tuple> ONE_ANCHOR = Anchoring::toOne;
  private static final Tracking<Collection<Tuple>> MANY_ANCHORS = Anchoring::toMany;

  private final Instance instance;
  private final Emitter emitter;
  private final Outbox outbox;
  private final BiasedLock lock;
  private final boolean isAcking;

  BoltCollector(Instance instance, Emitter emitter, boolean isAcking) {
    super(null);
    this.instance = instance;
    this.emitter = emitter;
    this.isAcking = isAcking;
    outbox = instance.outbox;
    lock = outbox.lock;
  }

  @Override
  public List<Integer> emit(String stream, Tuple anchor, List<Object> values) {
    emitter.sampleEvent(values, null);
    return isAcking
        ? emitter.emit(stream, Emitter.BY_GROUPING, values, ONE_ANCHOR, anchor)
        : emitter.emitUntracked(stream, Emitter.BY_GROUPING, values);
  }

  @Override
  public List<Integer> emit(
      String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
    return emitTo(Emitter.BY_GROUPING, stream, anchors, values);
  }

  @Override
  public void emitDirect(
      int task, String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
    emitTo(task, stream, anchors, values);
  }

  private List<Integer> emitTo(
      long directTask, String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
    emitter.sampleEvent(values, null);
    if (!isAcking || anchors == null || anchors.isEmpty()) {
      return emitter.emitUntracked(stream, directTask, values);
    }
    return anchors.size() == 1
        ? emitter.emit(stream, directTask, values, ONE_ANCHOR, anchors.iterator().next())
        : emitter.emit(stream, directTask, values, MANY_ANCHORS, anchors);
  }

  @Override
  public void ack(Tuple input) {
    if (isAcking) {
      settle(input, true);
    }
  }

  @Override
  public void fail(Tuple input) {
    if (isAcking) {
      settle(input, false);
    }
  }

  /** Never inlined: see {@link dev.gale.bridge.CompilerDirective}. */
  private void settle(Tuple input, boolean isAcked) {
    Lineage lineage = Anchoring.lineageOf(input);
    long nanos;
    boolean held = lock.lock();
    try {
      if (!instance.isLiveUnderLock()) {
        return;
      }
      long opened = 0;
      if (isAcked) { // Merged with the first, a second ack would undo it before the spout had seen
        // either.
        boolean mayMerge = !lineage.isSettled();
        opened = ((TupleImpl) input).getAckVal();
        for (int tree = 0, trees = lineage.trees(); tree < trees; tree++) {
          outbox.report(lineage.root(tree), lineage.edge(tree) ^ opened, mayMerge);
        }
        lineage.counts().acked++;
      } else {
        report(outbox, lineage, RootId.FAIL);
        lineage.counts().failed++;
      }
      nanos = lineage.settle();
      if (isAcked && nanos >= 0) {
        lineage.counts().sampleAck(nanos);
      }
      if (opened != 0) {
        outbox.wroteAckOfAnchor();
      } else if (lineage.trees() > 0) {
        outbox.wrote();
      }
    } finally {
      lock.unlock(held);
    }
    if (instance.isObserved) {
      long millis = nanos < 0 ? -1 : TimeUnit.NANOSECONDS.toMillis(nanos);
      Task task = emitter.task;
      if (instance.isDebug) {
        String verb = isAcked ? "ack" : "fail";
        LOG.info("BOLT {} TASK: {} TIME: {} TUPLE: {}", verb, task.id(), millis, input);
      }
      if (isAcked) {
        showAckToHooks(lineage, ((TupleImpl) input).getAckVal());
        new BoltAckInfo(input, task.id(), millis).applyOn(task.context());
      } else {
        showToHooks(Acker.ACKER_FAIL_STREAM_ID, lineage);
        new BoltFailInfo(input, task.id(), millis).applyOn(task.context());
      }
    }
  }

  private void showAckToHooks(Lineage lineage, long opened) {
    for (int tree = 0; tree < lineage.trees(); tree++) {
      emitter.showToHooks(
          Acker.ACKER_ACK_STREAM_ID, new Values(lineage.root(tree), lineage.edge(tree) ^ opened));
    }
  }

  private void showToHooks(String ackerStream, Lineage lineage) {
    for (int tree = 0; tree < lineage.trees(); tree++) {
      emitter.showToHooks(ackerStream, new Values(lineage.root(tree)));
    }
  }

  /** Call under the outbox's lock. */
  static void report(Outbox outbox, Lineage lineage, long verdict) {
    for (int tree = 0; tree < lineage.trees(); tree++) {
      outbox.report(lineage.root(tree) | verdict, 0, false);
    }
  }

  @Override
  public void resetTimeout(Tuple input) {
    instance.locked(
        () -> {
          if (instance.isLive()) {
            report(outbox, Anchoring.lineageOf(input), RootId.RESET_TIMEOUT);
            outbox.wrote();
          }
        });
    if (instance.isObserved) {
      showToHooks(Acker.ACKER_RESET_TIMEOUT_STREAM_ID, Anchoring.lineageOf(input));
    }
  }

  @Override
  public void flush() {
    outbox.flush();
  }

  @Override
  public void reportError(Throwable error) {
    instance.shells.interceptDeath(error);
    instance.executor.reportError(error);
  }
}
