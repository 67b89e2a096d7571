package dev.gale.runtime.executor;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.routing.Route;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.routing.Target;
import dev.gale.runtime.sync.BiasedLock;
import dev.gale.runtime.transport.Outbox;
import dev.gale.runtime.transport.TaskIds;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every emit of one task does, be it a spout's or a bolt's. Thread-safe. */
final class Emitter {
  /** In place of a direct emit's task. It is outside the range of {@code int}. */
  static final long BY_GROUPING = Long.MIN_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Emitter.class);

  private static final Tracking<String> UNTRACKED =
      (task, route, targets, values, unused) -> {
        for (Target target : targets) {
          target.send(task.offset(), values, RootId.NONE, 0, null);
        }
      };

  final Task task;

  private final Instance instance;
  private final BiasedLock lock;
  private final Outbox outbox;
  private final Router router;
  private final Outbox.WaitPolicy waitPolicy = this::keepsWaiting;
  private final boolean hasEventLoggers;
  private final boolean hasFollower;

  Emitter(Instance instance, Task task, Router router) {
    this.instance = instance;
    this.task = task;
    this.router = router;
    outbox = instance.outbox;
    hasFollower = instance.executor.follower != null;

    hasEventLoggers = StormCommon.hasEventLoggers(instance.conf);
    lock = outbox.lock;
  }

  List<Integer> emitUntracked(String stream, long directTask, List<Object> values) {
    return emit(stream, directTask, values, UNTRACKED, "");
  }

  /** Gives the event loggers their share of the emits, while Nimbus asks for one. */
  void sampleEvent(List<Object> values, @Nullable Object messageId) {
    if (hasEventLoggers) {
      String component = instance.executor.planned.component();
      double percent = instance.executor.control().eventPercentOf(component);
      if (ThreadLocalRandom.current().nextDouble(100) < percent) {
        emitUntracked(
            StormCommon.EVENTLOGGER_STREAM_ID,
            BY_GROUPING,
            new Values(component, messageId, System.currentTimeMillis(), values));
      }
    }
  }

  /** Returns the tasks that got a copy. */
  <T> List<Integer> emit(
      String stream, long directTask, List<Object> values, Tracking<T> tracking, T origin) {
    // Kept small so that it is inlined, and the list never built for a caller that ignores it.
    return new TaskIds(send(stream, directTask, values, tracking, origin));
  }

  private Target[] choose(Route route, long directTask, List<Object> values) {
    return directTask == BY_GROUPING
        ? route.choose(task.id(), values)
        : route.chooseDirect((int) directTask);
  }

  /**
   * Chooses the targets, and tells the log and the hooks. As on Storm, they see the values before a
   * receiver can change them. Null if the instance is retired.
   */
  private Target @Nullable [] announce(String stream, long directTask, List<Object> values) {
    Target[] targets;
    boolean held = lock.lock();
    try {
      if (!instance.isLiveUnderLock()) {
        return null;
      }
      targets = choose(router.route(stream), directTask, values).clone();
    } finally {
      lock.unlock(held);
    }
    if (instance.isDebug) {
      LOG.info(
          "Emitting Tuple: taskId={} componentId={} stream={} values={}",
          task.id(),
          task.context().getThisComponentId(),
          stream,
          values);
    }
    new EmitInfo(values, stream, task.id(), new TaskIds(targets)).applyOn(task.context());
    return targets;
  }

  /** Never inlined: see {@link dev.gale.bridge.CompilerDirective}. */
  private <T> Target[] send(
      String stream, long directTask, List<Object> values, Tracking<T> tracking, T origin) {
    Target[] targets = instance.isObserved ? announce(stream, directTask, values) : null;
    boolean held = lock.lock();
    try {
      if (!instance.isLiveUnderLock()) {
        instance.unwindUnlessCleaningUp();
        return Route.NOBODY;
      }
      Route route = router.route(stream);
      if (targets == null) {
        targets = choose(route, directTask, values);
      }
      tracking.sendCopies(task, route, targets, values, origin);
      outbox.wrote();
    } finally {
      lock.unlock(held);
    }
    if (hasFollower) {
      for (Target target : targets) {
        target.callIfChained(values);
      }
      // The sender may stay in its own code for good.
      if (instance.wakeUp.isRaised()) {
        instance.executor.giveFollowerItsTurn();
      }
    }
    outbox.restrainEmitter(waitPolicy);
    return targets;
  }

  private boolean keepsWaiting(PlannedExecutor receiver, long nanosSoFar) {
    instance.shells.excuseSilence();
    instance.executor.giveFollowerItsTurn();
    Follower follower = instance.executor.follower;
    return instance.isLive() && (follower == null || !follower.isShutOut(receiver, nanosSoFar));
  }
}
