package dev.gale.runtime.executor;

import dev.gale.runtime.acking.AckSink;
import dev.gale.runtime.acking.CutTracker;
import dev.gale.runtime.acking.EndedTrees;
import dev.gale.runtime.acking.Ledger;
import dev.gale.runtime.checkpoint.Markers;
import dev.gale.runtime.checkpoint.SourcePosition;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.stats.LatencySampler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts each cut at a spout executor, and keeps the acks of its finished trees until a checkpoint
 * holds them. Those trees are no longer pending, so they neither time out nor count towards max
 * pending. It runs no user code; call it under the outbox's lock.
 */
final class SpoutCuts {
  private static final int HEAP_PARTS = 4;

  /** What Gale and the spout keep for a message, besides its content. */
  private static final int MESSAGE_BYTES = 128;

  private final Instance instance;
  private WorkerCuts worker;
  private final Ledger ledger;
  private final CutTracker cutTracker;
  private final Markers markers;
  private final @Nullable SourcePosition[] positions;
  private final Ledger.Outcome outcome = new Ledger.Outcome();
  private final boolean holdsAcks;
  private final long budget;

  /** Finished trees, on their way: past this cut, before it, awaiting a commit, and to be told. */
  private final Deque<EndedTrees> pastCut = new ArrayDeque<>();

  private final Deque<EndedTrees> beforeCut = new ArrayDeque<>();
  private final Deque<EndedTrees> uncommitted = new ArrayDeque<>();
  private final Deque<EndedTrees> due = new ArrayDeque<>();
  private long untold;
  private long emits;
  private long emittedBytes;
  private long marked;
  private long passed;

  SpoutCuts(Instance instance, Ledger ledger) {
    this.instance = instance;
    this.ledger = ledger;
    Executor executor = instance.executor;
    worker = executor.worker.cuts();
    markers = executor.markers();
    cutTracker = new CutTracker(ledger);
    positions = new SourcePosition[executor.planned.tasks().size()];
    // Trident's coordinator and Storm's checkpoint spout run protocols of their own on acks.
    holdsAcks =
        !executor.planned.component().startsWith("$")
            && !executor.worker.plan().submission().hasSeparateWorkers();
    budget = Runtime.getRuntime().maxMemory() / HEAP_PARTS / executor.spoutsInWorker();
  }

  AckSink sink() {
    return cutTracker;
  }

  void follow(Task task, @Nullable SourcePosition position) {
    positions[task.offset()] = position;
  }

  @Nullable SourcePosition positionOf(Task task) {
    return positions[task.offset()];
  }

  /** Acks the message instead, and returns true, if the restored state holds it already. */
  boolean skips(Task task, Object messageId, int tag) {
    SourcePosition position = positions[task.offset()];
    if (position == null || !position.isRestored(messageId)) {
      return false;
    }
    outcome.isAcked = true;
    outcome.tag = tag;
    outcome.startedAt = LatencySampler.UNTIMED;
    EndedTrees.add(due, messageId, outcome);
    untold++;
    return true;
  }

  void emitted(Task task, Object messageId) {
    emits++;
    emittedBytes += instance.outbox.lastTupleBytes();
    SourcePosition position = positions[task.offset()];
    if (position != null) {
      position.emitted(messageId);
    }
  }

  /** Sends the markers of a new cut, takes in the bolts' reports, and ends the cut if it can. */
  void advance() {
    long requested = worker.requested();
    if (requested > marked) {
      marked = requested;
      Stream.of(positions).filter(Objects::nonNull).forEach(SourcePosition::marked);
      markers.send(instance.outbox, marked);
    }
    instance.executor.endpoint.ackInbox().drain();
    sortEnded();
    if (isCutting() && cutTracker.markers() == markers.expected()) {
      pass();
    }
    release();
  }

  /** The bolts have gone back to the last checkpoint, so all that still waits for one fails. */
  void rollBack() {
    release();
    sortEnded();
    for (Deque<EndedTrees> lost : List.of(uncommitted, beforeCut, pastCut)) {
      lost.forEach(EndedTrees::failAll);
      due.addAll(lost);
      lost.clear();
    }
    cutTracker.reset();
    marked = passed;
    worker = instance.executor.worker.cuts();
  }

  private void release() {
    while (!uncommitted.isEmpty() && uncommitted.element().cut <= worker.released()) {
      due.add(uncommitted.remove());
    }
  }

  void sortEnded() {
    while (ledger.endedCount() > 0) {
      Object messageId = ledger.takeEnded(outcome);
      boolean isPastCut = cutTracker.endedPastCut(outcome);
      untold++;
      if (outcome.isAcked) {
        EndedTrees.add(isPastCut ? pastCut : holdsAcks ? beforeCut : due, messageId, outcome);
      } else {
        EndedTrees.add(due, messageId, outcome);
        SourcePosition position = positions[PendingTrees.offsetOf(outcome.tag)];
        if (position != null) {
          position.failed(messageId);
        }
      }
    }
  }

  private void pass() {
    passed = marked;
    Map<String, String> notes = notes();
    beforeCut.forEach(trees -> trees.cut = passed);
    uncommitted.addAll(beforeCut);
    beforeCut.clear();
    (holdsAcks ? beforeCut : due).addAll(pastCut);
    pastCut.clear();
    cutTracker.reset();
    worker.passed(passed, instance.executor.planned.component(), notes);
  }

  private Map<String, String> notes() {
    if (Stream.of(positions).allMatch(Objects::isNull)) {
      return Map.of();
    }
    List<List<Object>> openByTask =
        Stream.<List<Object>>generate(ArrayList::new).limit(positions.length).toList();
    ObjIntConsumer<Object> open = (id, tag) -> openByTask.get(PendingTrees.offsetOf(tag)).add(id);
    ledger.forEachOpen(open);
    for (EndedTrees trees : pastCut) {
      for (int i = 0; i < trees.size(); i++) {
        open.accept(trees.get(i, outcome), outcome.tag);
      }
    }
    Map<String, String> notes = new HashMap<>();
    for (int task = 0; task < positions.length; task++) {
      SourcePosition position = positions[task];
      if (position != null) {
        notes.putAll(position.notes(openByTask.get(task)));
      }
    }
    return notes;
  }

  boolean isCutting() {
    return marked > passed;
  }

  /** The next trees that the spout is to be told of, if there are any. */
  @Nullable EndedTrees takeDue() {
    EndedTrees trees = due.poll();
    untold -= trees == null ? 0 : trees.size();
    return trees;
  }

  boolean hasDue() {
    return !due.isEmpty();
  }

  boolean hasUntold() {
    return untold > 0;
  }

  /** A spout may keep each message until its ack, and count on max pending to bound that. */
  boolean isFull() {
    return untold * (MESSAGE_BYTES + emittedBytes / Math.max(1, emits)) > budget;
  }
}
