package dev.gale.runtime.acking;

import java.util.Arrays;
import java.util.Deque;

/** A run of trees whose spout is yet to be told. Short, so that telling it holds up nothing. */
public final class EndedTrees {
  private static final int CAPACITY = 1024;

  /** The cut whose checkpoint they wait for, once that is known. */
  public long cut;

  private final Object[] messageIds;
  private final int[] tags;
  private final long[] startedAt;
  private final boolean[] isAcked;
  private int size;

  private EndedTrees(int capacity) {
    messageIds = new Object[capacity];
    tags = new int[capacity];
    startedAt = new long[capacity];
    isAcked = new boolean[capacity];
  }

  /** Adds to the last of {@code runs}, or to a new one. */
  public static void add(Deque<EndedTrees> runs, Object messageId, Ledger.Outcome outcome) {
    EndedTrees run = runs.peekLast();
    if (run == null || run.size == run.tags.length) {
      run = new EndedTrees(run == null ? 16 : Math.min(CAPACITY, 4 * run.size));
      runs.add(run);
    }
    int at = run.size++;
    run.messageIds[at] = messageId;
    run.tags[at] = outcome.tag;
    run.startedAt[at] = outcome.startedAt;
    run.isAcked[at] = outcome.isAcked;
  }

  public void failAll() {
    Arrays.fill(isAcked, false);
  }

  public int size() {
    return size;
  }

  /** Returns the message id. */
  public Object get(int index, Ledger.Outcome outcome) {
    outcome.tag = tags[index];
    outcome.startedAt = startedAt[index];
    outcome.isAcked = isAcked[index];
    return messageIds[index];
  }
}
