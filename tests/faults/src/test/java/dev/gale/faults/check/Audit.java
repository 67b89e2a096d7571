package dev.gale.faults.check;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Judges one topology by its journal alone, and throws {@link AssertionError} at the first wrong
 * entry. This package uses nothing but the JDK.
 */
public final class Audit {
  private final JournalReader journal;
  private final boolean hasState;
  private final Trees trees;
  private final States states;
  private final Map<String, Integer> events = new HashMap<>();
  private final Map<String, Long> pidByStep = new TreeMap<>();
  private final Map<String, Long> lastAckByPartition = new HashMap<>();
  private long longestPauseMillis;
  private long earlierDuplicates;

  /** {@code pause} is the longest time between two acks in one partition. */
  public record Figures(Duration pause, long duplicates) {}

  public Audit(Path journal, List<String> steps, boolean hasState, int blockSize) {
    this.journal = new JournalReader(journal);
    this.hasState = hasState;
    trees = new Trees(steps, hasState);
    states = new States(blockSize);
  }

  /** Checks what has been written since the last call. */
  public Audit catchUp() throws IOException {
    journal.readNew().forEach(this::take);
    return this;
  }

  private void take(Entry entry) {
    switch (entry.kind()) {
      case "step" -> {
        trees.step(entry);
        pidByStep.put(entry.text(2), entry.pid());
      }
      case "ack" -> {
        if (trees.ack(entry)) {
          notePause(entry);
        }
      }
      case "refuse" -> trees.refuse(entry);
      case "fail" -> trees.fail(entry);
      case "holds" -> states.holds(entry);
      case "restored" -> {
        states.restored(entry, firstUnacked());
        trees.countAsAcked(states.restoredEverywhere());
      }
      default -> {}
    }
    events.merge(entry.kind(), 1, Integer::sum);
  }

  private void notePause(Entry ack) {
    long last = lastAckByPartition.getOrDefault(ack.text(2), ack.millis());
    longestPauseMillis = Math.max(longestPauseMillis, ack.millis() - last);
    lastAckByPartition.put(ack.text(2), Math.max(last, ack.millis()));
  }

  public int firstUnacked() {
    return trees.firstUnacked();
  }

  /** Throws unless all messages below {@code end} are acked, and are in the state once. */
  public void requireDone(int end) {
    if (firstUnacked() < end) {
      throw new AssertionError("Message " + firstUnacked() + " is lost: it was never acked");
    }
    if (hasState) {
      states.check(end);
    }
  }

  /** How many entries of a kind there have been. */
  public int count(String kind) {
    return events.getOrDefault(kind, 0);
  }

  /** How many emits have failed although no bolt failed them. */
  public long unaskedFails() {
    return trees.unaskedFails();
  }

  /** The processes that did the latest steps. */
  public List<Long> workers() {
    return pidByStep.values().stream().distinct().sorted().toList();
  }

  /** Since the last call. */
  public Figures takeFigures() {
    Figures figures =
        new Figures(Duration.ofMillis(longestPauseMillis), trees.duplicates() - earlierDuplicates);
    longestPauseMillis = 0;
    earlierDuplicates = trees.duplicates();
    return figures;
  }
}
