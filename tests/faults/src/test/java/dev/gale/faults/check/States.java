package dev.gale.faults.check;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Checks that each stateful task holds every acked message exactly once. */
final class States {
  private final int blockSize;
  private final Map<String, Map<Integer, String>> blocksByLife = new HashMap<>();

  /** A task that was frozen may still write after it has been replaced. */
  private final Map<String, String> latestLifeByTask = new HashMap<>();

  private final Map<String, BitSet> restoredByTask = new HashMap<>();

  States(int blockSize) {
    this.blockSize = blockSize;
  }

  void holds(Entry entry) {
    blocksOf(entry.life()).put(entry.number(0), entry.text(1));
  }

  /** A new life of a task has shown all that it was restored with. */
  void restored(Entry entry, int firstUnacked) {
    blocksByLife.remove(latestLifeByTask.put(entry.text(0), entry.life()));
    check(entry.text(0), firstUnacked);
    restoredByTask.put(entry.text(0), messagesIn(blocksOf(entry.life())));
  }

  /** The messages that the latest restore of every task has brought back. */
  BitSet restoredEverywhere() {
    BitSet common = (BitSet) restoredByTask.values().iterator().next().clone();
    restoredByTask.values().forEach(common::and);
    return common;
  }

  private BitSet messagesIn(Map<Integer, String> blocks) {
    BitSet messages = new BitSet();
    blocks.forEach(
        (block, runs) -> {
          int start = block * blockSize;
          for (String run : runs.split(",", -1)) {
            int end = start + Integer.parseInt(run.substring(run.indexOf('*') + 1));
            messages.set(start, end, run.startsWith("1*"));
            start = end;
          }
        });
    return messages;
  }

  void check(int firstUnacked) {
    if (latestLifeByTask.isEmpty()) {
      throw new AssertionError("No task has shown its state");
    }
    latestLifeByTask.keySet().forEach(task -> check(task, firstUnacked));
  }

  private void check(String task, int firstUnacked) {
    Map<Integer, String> blocks = blocksOf(latestLifeByTask.get(task));
    String exact = "1*" + blockSize;
    for (int block = 0; block < firstUnacked / blockSize; block++) {
      String runs = blocks.getOrDefault(block, "0*" + blockSize);
      if (!runs.equals(exact)) {
        throw new AssertionError(
            "The state of %s counts the acked messages from %d on as %s, not %s"
                .formatted(task, block * blockSize, runs, exact));
      }
    }
  }

  private Map<Integer, String> blocksOf(String life) {
    return blocksByLife.computeIfAbsent(life, unused -> new HashMap<>());
  }
}
