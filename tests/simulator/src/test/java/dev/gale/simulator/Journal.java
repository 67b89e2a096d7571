package dev.gale.simulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows every message through the spouts and bolts, and checks the guarantees as it goes. It
 * knows only what those see, and what the completed checkpoints hold.
 */
final class Journal {
  /** What a source has to give. */
  static final class Message {
    final String name;
    final List<Emit> emits = new ArrayList<>();

    /**
     * Whether it has met one of the cases in which docs/design/guarantees.md lets it count twice.
     */
    boolean mayCountTwice;

    Message(String name) {
      this.name = name;
    }
  }

  /** One tuple tree. A stateful bolt counts it under its id. */
  static final class Emit {
    final long id;
    final Message message;
    final long emittedAtNanos;

    /** For each time that it was counted, the txid whose checkpoint is the first to hold that. */
    private final List<Txid> counted = new ArrayList<>();

    private int openTuples;
    private long lastSettledAt;
    private boolean hasFailed;
    private boolean isSkipped;
    private boolean hasOutcome;

    Emit(long id, Message message, long emittedAtNanos) {
      this.id = id;
      this.message = message;
      this.emittedAtNanos = emittedAtNanos;
    }

    @Override
    public String toString() {
      return "emit " + id + " of " + message.name;
    }
  }

  /** What one call of {@code emit} sends. Its id is the tuple's only value. */
  record Sent(long id, List<Emit> trees, int rounds) {}

  private record Txid(int task, long number) {}

  private final Simulation simulation;
  private final List<Message> messages = new ArrayList<>();
  private final List<Sent> sent = new ArrayList<>();
  private final List<Emit> acked = new ArrayList<>();
  private final Map<Integer, Long> committedByTask = new HashMap<>();
  private long progress;
  private long lastCutAt;
  private Map<Long, Long> checkpointed = Map.of();

  Journal(Simulation simulation) {
    this.simulation = simulation;
  }

  /** Rises with everything that a spout or bolt does with a tuple. */
  long progress() {
    return progress;
  }

  Message newMessage(String source) {
    Message message = new Message(source + " message " + messages.size());
    messages.add(message);
    return message;
  }

  Sent begin(Message message, int copies) {
    Emit emit = new Emit(sent.size(), message, simulation.loop.now());
    message.emits.add(emit);
    simulation.trace.note("emit", emit);
    return send(List.of(emit), 0, copies);
  }

  Sent send(List<Emit> trees, int rounds, int copies) {
    progress++;
    trees.forEach(emit -> emit.openTuples += copies);
    sent.add(new Sent(sent.size(), trees, rounds));
    return sent.get(sent.size() - 1);
  }

  Sent find(long id) {
    return sent.get((int) id);
  }

  /** Gale has not passed it on, since the restored state is said to hold the message. */
  void skipped(Emit emit) {
    simulation.trace.note("skipped", emit);
    emit.isSkipped = true;
    requireDone(emit.message, "was skipped");
  }

  /** Call before the bolt acks or fails it. */
  void settle(Sent tuple, boolean isAcked) {
    progress++;
    for (Emit emit : tuple.trees()) {
      emit.openTuples--;
      emit.lastSettledAt = progress;
      emit.hasFailed |= !isAcked;
      emit.message.mayCountTwice |= !isAcked;
    }
  }

  void counted(Emit emit, int task, long txid) {
    emit.counted.add(new Txid(task, txid));
  }

  /** Where a stateful task keeps its last prepared txid, among its counts. */
  static long txidKeyOf(int task) {
    return -task;
  }

  void committed(int task, long txid) {
    simulation.trace.note("preCommit", task, txid);
    long before = committedByTask.getOrDefault(task, -1L);
    simulation.require(txid <= before + 1, "Task %s went from txid %s to %s", task, before, txid);
    simulation.require(
        txid <= checkpointed.getOrDefault(txidKeyOf(task), -1L),
        "Task %s committed txid %s, which no completed checkpoint holds",
        task,
        txid);
    committedByTask.put(task, Math.max(before, txid));
  }

  void outcome(Emit emit, boolean isAcked) {
    progress++;
    simulation.trace.note(isAcked ? "ack" : "fail", emit);
    simulation.require(!emit.hasOutcome, "%s has two outcomes", emit);
    emit.hasOutcome = true;
    if (!isAcked || emit.isSkipped) {
      return;
    }
    acked.add(emit);
    simulation.require(!emit.hasFailed, "%s was acked after a bolt had failed it", emit);
    simulation.require(emit.openTuples == 0, "%s was acked before its tree was done", emit);
    simulation.require(isDurable(emit), "%s was acked before a checkpoint held it", emit);
    for (Txid txid : emit.counted) {
      simulation.require(
          committedByTask.getOrDefault(txid.task(), -1L) >= txid.number(),
          "%s was acked before the preCommit of %s",
          emit,
          txid);
    }
  }

  /** The source will never give this message again. */
  void requireDone(Message message, String event) {
    simulation.require(
        message.emits.stream().anyMatch(e -> e.openTuples == 0 && !e.hasFailed && isDurable(e)),
        "%s is lost: it %s, but no whole tree of it is done and saved",
        message.name,
        event);
  }

  private boolean isDurable(Emit emit) {
    return !simulation.scenario.plan.state().isCheckpointed()
        || (emit.lastSettledAt <= lastCutAt && timesSaved(emit) == emit.counted.size());
  }

  private long timesSaved(Emit emit) {
    return checkpointed.getOrDefault(emit.id, 0L);
  }

  /** {@code cutAt} is the progress at which the last executor had passed its cut. */
  void checkpointed(long cutAt, Map<Long, Long> state) {
    lastCutAt = cutAt;
    checkpointed = state;
    for (Emit emit : acked) {
      simulation.require(isDurable(emit), "%s was acked, but a later checkpoint lacks it", emit);
    }
    messages.forEach(this::requireCountedOnce);
  }

  private void requireCountedOnce(Message message) {
    Emit earlier = null;
    for (Emit emit : message.emits) {
      if (timesSaved(emit) > 0) {
        simulation.require(
            earlier == null || message.mayCountTwice || mayHaveTimedOut(earlier, emit),
            "The state counts both %s and %s",
            earlier,
            emit);
        earlier = emit;
      }
    }
  }

  private boolean mayHaveTimedOut(Emit emit, Emit replay) {
    return replay.emittedAtNanos - emit.emittedAtNanos >= simulation.scenario.timeoutNanos;
  }
}
