package dev.gale.runtime.executor;

import dev.gale.runtime.acking.Lineage;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.routing.Route;
import dev.gale.runtime.routing.Target;
import dev.gale.runtime.stats.StreamCounters;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/**
 * Joins a bolt's emit to the trees of its anchors. Each copy gets a random edge from each anchor,
 * which the anchor's ack opens and the copy's ack closes.
 */
final class Anchoring {
  private Anchoring() {}

  /** A tuple that user code built, or read back from state, has one of Storm's own ids. */
  static Lineage lineageOf(Tuple tuple) {
    MessageId id = tuple.getMessageId();
    return id instanceof Lineage lineage
        ? lineage
        : Lineage.of(Lineage.flatten(id.getAnchorsToIds()), new StreamCounters());
  }

  static void toOne(Task task, Route route, Target[] targets, List<Object> values, Tuple anchor) {
    if (targets.length == 0) {
      return;
    }
    Lineage lineage = lineageOf(anchor);
    if (lineage.trees() > 1) {
      toMany(task, route, targets, values, List.of(anchor));
      return;
    }
    long root = lineage.root(0);
    for (Target target : targets) {
      long edge = root == RootId.NONE ? 0 : newEdge(anchor);
      target.send(task.offset(), values, root, edge, null);
    }
  }

  static void toMany(
      Task task, Route route, Target[] targets, List<Object> values, Collection<Tuple> anchors) {
    for (Target target : targets) {
      Map<Long, Long> edgeByRoot = new HashMap<>();
      for (Tuple anchor : anchors) {
        Lineage lineage = lineageOf(anchor);
        long edge = lineage.trees() == 0 ? 0 : newEdge(anchor);
        for (int tree = 0; tree < lineage.trees(); tree++) {
          edgeByRoot.merge(lineage.root(tree), edge, (a, b) -> a ^ b);
        }
      }
      long[] trees = Lineage.flatten(edgeByRoot);
      switch (edgeByRoot.size()) {
        case 0 -> target.send(task.offset(), values, RootId.NONE, 0, null);
        case 1 -> target.send(task.offset(), values, trees[0], trees[1], null);
        default -> target.send(task.offset(), values, RootId.NONE, 0, trees);
      }
    }
  }

  private static long newEdge(Tuple anchor) {
    long edge = ThreadLocalRandom.current().nextLong();
    ((TupleImpl) anchor).updateAckVal(edge);
    return edge;
  }
}
