package dev.gale.runtime.acking;

import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The pending tuple trees of one spout executor: Storm's acker, without the task. Each tree is one
 * XOR word, which every edge enters twice, so it is zero exactly when all tuples are acked.
 *
 * <p>A tree that has ended waits in a queue until the spout is told. Not thread-safe.
 */
public final class Ledger implements AckSink {

  /** How the tree that {@link #takeEnded} took last has ended. Reused from call to call. */
  public static final class Outcome {
    public boolean isAcked;
    public int tag;
    public long startedAt;
    int slot;
  }

  private static final int ROOT = 0;
  private static final int EDGES = 1;
  private static final int PERIOD_AND_TAG = 2;
  private static final int STARTED_AT = 3;
  private static final int WORDS_PER_SLOT = 4;
  private static final int FIRST_CAPACITY = 64;

  private final int executor;
  private long[] words = new long[0];
  private @Nullable Object[] messageIds = new Object[0];
  private int[] freeSlots = new int[0];
  private int freeCount;
  private int pending;

  /** A ring of slots, complemented where the tree failed. */
  private int[] ended = new int[0];

  private int endedStart;
  private int endedCount;
  private int serial;
  private int period;

  /** A restarted spout starts from another serial number, so that late acks miss its trees. */
  public Ledger(int executor, int firstSerial) {
    this.executor = executor;
    serial = firstSerial & RootId.MAX_SERIAL;
  }

  /** Trees that were begun and whose end the spout has not been told yet. */
  public int pending() {
    return pending;
  }

  /** The most trees that a ledger should hold in a heap of this size. */
  public static int capacityFor(long heapBytes) {
    return (int) Math.min(RootId.MAX_SLOTS / 2, heapBytes / 512);
  }

  /**
   * Starts a tree. Follow with {@link #sent} or {@link #discard}, before any report is accepted.
   *
   * @param tag handed back in the outcome
   * @param startedAt handed back in the outcome
   */
  public long begin(Object messageId, int tag, long startedAt) {
    if (freeCount == 0) {
      grow();
    }
    int slot = freeSlots[--freeCount];
    pending++;
    serial = serial == RootId.MAX_SERIAL ? 1 : serial + 1;
    long root = RootId.of(executor, slot, serial);
    int at = slot * WORDS_PER_SLOT;
    words[at + ROOT] = root;
    words[at + PERIOD_AND_TAG] = periodAnd(tag);
    words[at + STARTED_AT] = startedAt;
    messageIds[slot] = messageId;
    return root;
  }

  /** Records the XOR of the edges to the root's copies. With no copy the tree is complete. */
  public void sent(long root, long edges) {
    int slot = RootId.slot(root);
    words[slot * WORDS_PER_SLOT + EDGES] = edges;
    if (edges == 0) {
      end(slot, true);
    }
  }

  /** Forgets a tree whose emit threw. */
  public void discard(long root) {
    int slot = RootId.slot(root);
    words[slot * WORDS_PER_SLOT + ROOT] = RootId.NONE;
    release(slot);
  }

  /** Reports about trees that have ended, or that another instance began, are ignored. */
  @Override
  public void accept(long report, long edges) {
    if (!isOpen(report)) {
      return;
    }
    int slot = RootId.slot(report);
    int at = slot * WORDS_PER_SLOT;
    long verdict = RootId.verdict(report);
    if (verdict == RootId.ACK) {
      words[at + EDGES] ^= edges;
      if (words[at + EDGES] == 0) {
        end(slot, true);
      }
    } else if (verdict == RootId.FAIL) {
      end(slot, false);
    } else {
      words[at + PERIOD_AND_TAG] = periodAnd((int) words[at + PERIOD_AND_TAG]);
    }
  }

  boolean isOpen(long report) {
    int at = RootId.slot(report) * WORDS_PER_SLOT;
    return at < words.length && words[at + ROOT] == RootId.withoutVerdict(report);
  }

  /** Call once per timeout T. Fails the trees that are older than the last call: T to 2T old. */
  public void rotate() {
    for (int slot = 0; slot < messageIds.length; slot++) {
      int at = slot * WORDS_PER_SLOT;
      if (words[at + ROOT] != RootId.NONE && (int) (words[at + PERIOD_AND_TAG] >> 32) != period) {
        end(slot, false);
      }
    }
    period++;
  }

  public void failAll() {
    rotate();
    rotate();
  }

  /** The message id of the tree that ended first, which is then no longer pending. */
  public Object takeEnded(Outcome outcome) {
    if (endedCount == 0) {
      throw new NoSuchElementException("No tree has ended");
    }
    int entry = ended[endedStart];
    endedStart = (endedStart + 1) & (ended.length - 1);
    endedCount--;
    int slot = entry < 0 ? ~entry : entry;
    outcome.slot = slot;
    outcome.isAcked = entry >= 0;
    outcome.tag = (int) words[slot * WORDS_PER_SLOT + PERIOD_AND_TAG];
    outcome.startedAt = words[slot * WORDS_PER_SLOT + STARTED_AT];
    Object messageId = Objects.requireNonNull(messageIds[slot]);
    release(slot);
    return messageId;
  }

  /** Gives the message id and tag of each tree that has not ended. */
  public void forEachOpen(ObjIntConsumer<Object> action) {
    for (int slot = 0; slot < messageIds.length; slot++) {
      int at = slot * WORDS_PER_SLOT;
      if (words[at + ROOT] != RootId.NONE) {
        action.accept(Objects.requireNonNull(messageIds[slot]), (int) words[at + PERIOD_AND_TAG]);
      }
    }
  }

  public int endedCount() {
    return endedCount;
  }

  private long periodAnd(int tag) {
    return (long) period << 32 | Integer.toUnsignedLong(tag);
  }

  private void end(int slot, boolean isAcked) {
    words[slot * WORDS_PER_SLOT + ROOT] = RootId.NONE;
    ended[(endedStart + endedCount++) & (ended.length - 1)] = isAcked ? slot : ~slot;
  }

  private void release(int slot) {
    messageIds[slot] = null;
    freeSlots[freeCount++] = slot;
    pending--;
  }

  private void grow() {
    int old = messageIds.length;
    if (old == RootId.MAX_SLOTS) {
      throw new IllegalStateException(
          "One call of a spout emitted more tuples with a message id than can be pending: " + old);
    }
    int capacity = Math.max(FIRST_CAPACITY, old * 2);
    words = Arrays.copyOf(words, capacity * WORDS_PER_SLOT);
    messageIds = Arrays.copyOf(messageIds, capacity);
    // The ring twice over reads the same from the old start, wrapped or not.
    ended = Arrays.copyOf(ended, capacity);
    System.arraycopy(ended, 0, ended, old, old);
    freeSlots = new int[capacity];
    for (int slot = capacity - 1; slot >= old; slot--) {
      freeSlots[freeCount++] = slot;
    }
  }
}
