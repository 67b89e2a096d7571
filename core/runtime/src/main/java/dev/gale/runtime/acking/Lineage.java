package dev.gale.runtime.acking;

import com.esotericsoftware.kryo.io.Output;
import dev.gale.runtime.stats.StreamCounters;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.storm.tuple.MessageId;
import org.jspecify.annotations.Nullable;

/**
 * The trees that one received tuple belongs to, and its edge in each. It is Storm's message id in
 * primitive fields; the map is built only for user code that asks. This class holds one tree or
 * none, which is nearly every tuple.
 */
public class Lineage extends MessageId {
  private static final int UNTIMED = 0;
  private static final int SETTLED = -1;

  // Not final: that would cost every tuple a memory fence on ARM.
  private long root;
  private long edge;
  private StreamCounters counts;

  /** Untimed, a positive start time, or settled: one field keeps the object small. */
  private int state;

  /** With {@link RootId#NONE} the tuple is not tracked. */
  public Lineage(long root, long edge, StreamCounters counts) {
    super(Map.of());
    this.root = root;
    this.edge = edge;
    this.counts = counts;
  }

  /** From roots and edges in turn. */
  public static Lineage of(long[] trees, StreamCounters counts) {
    return trees.length == 0 ? new Lineage(RootId.NONE, 0, counts) : new Joined(trees, counts);
  }

  /** Roots and edges in turn. */
  public static long[] flatten(Map<Long, Long> edgeByRoot) {
    long[] trees = new long[edgeByRoot.size() * 2];
    int at = 0;
    for (Map.Entry<Long, Long> tree : edgeByRoot.entrySet()) {
      trees[at++] = tree.getKey();
      trees[at++] = tree.getValue();
    }
    return trees;
  }

  public int trees() {
    return root == RootId.NONE ? 0 : 1;
  }

  public long root(int tree) {
    return root;
  }

  public long edge(int tree) {
    return edge;
  }

  /** The counts of the stream that the tuple came by. */
  public final StreamCounters counts() {
    return counts;
  }

  public final boolean isSettled() {
    return state == SETTLED;
  }

  public final void startTiming(long nanoTime) {
    state = Math.max(1, micros(nanoTime));
  }

  /** Marks the tuple acked or failed. Returns the nanoseconds since it was timed, or -1. */
  public final long settle() {
    int startedAt = state;
    state = SETTLED;
    if (startedAt <= UNTIMED) {
      return -1;
    }
    return ((micros(System.nanoTime()) - startedAt) & Integer.MAX_VALUE) * 1000L;
  }

  private static int micros(long nanoTime) {
    return (int) (nanoTime / 1000) & Integer.MAX_VALUE;
  }

  @Override
  public final Map<Long, Long> getAnchorsToIds() {
    Map<Long, Long> edgeByRoot = new HashMap<>();
    for (int tree = 0; tree < trees(); tree++) {
      edgeByRoot.put(root(tree), edge(tree));
    }
    return edgeByRoot;
  }

  @Override
  public final Set<Long> getAnchors() {
    return getAnchorsToIds().keySet();
  }

  @Override
  public final void serialize(Output out) throws IOException {
    MessageId.makeId(getAnchorsToIds()).serialize(out);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof MessageId id && getAnchorsToIds().equals(id.getAnchorsToIds());
  }

  @Override
  public final int hashCode() {
    return getAnchorsToIds().hashCode();
  }

  @Override
  public final String toString() {
    return getAnchorsToIds().toString();
  }

  /** A tuple with several anchors, or a descendant of one. */
  private static final class Joined extends Lineage {
    private final long[] trees;

    Joined(long[] trees, StreamCounters counts) {
      super(RootId.NONE, 0, counts);
      this.trees = trees;
    }

    @Override
    public int trees() {
      return trees.length / 2;
    }

    @Override
    public long root(int tree) {
      return trees[2 * tree];
    }

    @Override
    public long edge(int tree) {
      return trees[2 * tree + 1];
    }
  }
}
