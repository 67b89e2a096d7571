package dev.gale.faults.check;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks each outcome that a spout is told against what the bolts had done by then. */
final class Trees {
  private static final String REFUSED = "refused";
  private static final String ENDED = "ended";

  private final List<String> steps;
  private final boolean hasState;

  /** By the spout's life and the fact, the numbers of the emits for which it holds. */
  private final Map<String, Map<String, BitSet>> facts = new HashMap<>();

  private final BitSet ackedMessages = new BitSet();
  private final BitSet refusedMessages = new BitSet();
  private final BitSet completedMessages = new BitSet();
  private final BitSet deliveredMessages = new BitSet();
  private long duplicates;
  private long unaskedFails;

  /** An emit, as {@code LIFE/NUMBER} names it. */
  private record Emit(Map<String, BitSet> facts, int number) {
    boolean has(String fact) {
      return facts.containsKey(fact) && facts.get(fact).get(number);
    }

    void add(String fact) {
      facts.computeIfAbsent(fact, unused -> new BitSet()).set(number);
    }
  }

  /** A message is delivered by the last of the {@code steps}. */
  Trees(List<String> steps, boolean hasState) {
    this.steps = steps;
    this.hasState = hasState;
  }

  void step(Entry entry) {
    Emit emit = emitOf(entry);
    int message = entry.number(1);
    emit.add(entry.text(2));
    if (steps.stream().allMatch(emit::has)) {
      completedMessages.set(message);
    }
    if (entry.text(2).equals(steps.get(steps.size() - 1))) {
      if (deliveredMessages.get(message) && !refusedMessages.get(message)) {
        duplicates++;
      }
      deliveredMessages.set(message);
    }
  }

  void refuse(Entry entry) {
    emitOf(entry).add(REFUSED);
    refusedMessages.set(entry.number(1));
  }

  void fail(Entry entry) {
    if (!end(entry).has(REFUSED)) {
      unaskedFails++;
    }
  }

  /** Returns whether the bolts worked on this emit. */
  boolean ack(Entry entry) {
    Emit emit = end(entry);
    int message = entry.number(1);
    if (emit.has(REFUSED)) {
      throw violation(entry, "was acked although a bolt failed it");
    }
    List<String> missing = steps.stream().filter(step -> !emit.has(step)).toList();
    // A replay that the restored state holds already is acked without being sent again.
    boolean isSkipped = hasState && missing.equals(steps) && completedMessages.get(message);
    if (!missing.isEmpty() && !isSkipped) {
      throw violation(entry, "was acked before " + missing);
    }
    ackedMessages.set(message);
    return !isSkipped;
  }

  /** A spout that dies between a checkpoint and its acks resumes after what that one holds. */
  void countAsAcked(BitSet checkpointed) {
    checkpointed.stream().filter(completedMessages::get).forEach(ackedMessages::set);
  }

  int firstUnacked() {
    return ackedMessages.nextClearBit(0);
  }

  /** Deliveries after the first, of messages that no bolt failed on purpose. */
  long duplicates() {
    return duplicates;
  }

  /** Emits that failed although no bolt failed them. */
  long unaskedFails() {
    return unaskedFails;
  }

  private Emit end(Entry entry) {
    Emit emit = emitOf(entry);
    if (emit.has(ENDED)) {
      throw violation(entry, "got a second outcome, " + entry.kind());
    }
    emit.add(ENDED);
    return emit;
  }

  private Emit emitOf(Entry entry) {
    String[] lifeAndNumber = entry.text(0).split("/", 2);
    return new Emit(
        facts.computeIfAbsent(lifeAndNumber[0], life -> new HashMap<>()),
        Integer.parseInt(lifeAndNumber[1]));
  }

  private static AssertionError violation(Entry entry, String what) {
    return new AssertionError(
        "Emit %s of message %s %s".formatted(entry.text(0), entry.text(1), what));
  }
}
