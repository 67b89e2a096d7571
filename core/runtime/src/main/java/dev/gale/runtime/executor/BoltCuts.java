package dev.gale.runtime.executor;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.checkpoint.BorderComponent;
import dev.gale.runtime.checkpoint.ManagedTask;
import dev.gale.runtime.checkpoint.Markers;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.transport.Inbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.IBolt;

/** Takes a bolt executor through each cut, once every sender's marker has come. For its thread. */
final class BoltCuts {
  private final Instance instance;
  private final WorkerCuts worker;
  private final Inbox inbox;
  private final Markers markers;
  private final List<ManagedTask> stateful = new ArrayList<>();
  private final List<BorderComponent> borders = new ArrayList<>();
  private int arrived;
  private long lastCut;
  private long lastCommit;

  BoltCuts(Instance instance) {
    this.instance = instance;
    Executor executor = instance.executor;
    worker = executor.worker.cuts();
    inbox = executor.endpoint.inbox();
    markers = executor.markers();
  }

  void add(IBolt bolt) {
    if (bolt instanceof ManagedTask task) {
      stateful.add(task);
    } else if (bolt instanceof BorderComponent border) {
      borders.add(border);
    }
  }

  void markerFrom(PlannedExecutor sender, long cut) {
    inbox.holdBack(sender);
    if (++arrived == markers.expected()) {
      arrived = 0;
      pass(cut);
      inbox.release();
    }
  }

  /** Call after clearing the wake-up signal. */
  void catchUp() {
    commit();
    if (markers.expected() == 0 && worker.requested() > lastCut) {
      pass(worker.requested());
    }
  }

  private void commit() {
    long committed = worker.committed();
    if (committed > lastCommit && !stateful.isEmpty()) {
      lastCommit = committed;
      stateful.forEach(task -> task.commitUpTo(committed));
      worker.hasCommitted(instance.executor.planned, committed);
    }
  }

  private void pass(long cut) {
    stateful.forEach(task -> task.firing().lock());
    try {
      passWhileNoWindowFires(cut);
    } finally {
      stateful.forEach(task -> task.firing().unlock());
    }
  }

  private void passWhileNoWindowFires(long cut) {
    lastCut = cut;
    commit();
    stateful.forEach(task -> task.prepareCut(cut));
    borders.forEach(border -> border.reached(cut));
    instance.locked(() -> markers.send(instance.outbox, cut));
    Map<String, String> notes = new HashMap<>();
    stateful.forEach(task -> task.save(cut, notes));
    // Another thread may have crashed it halfway through a change.
    if (instance.isLive()) {
      worker.passed(cut, instance.executor.planned.component(), notes);
    }
  }
}
