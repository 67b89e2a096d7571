package dev.gale.runtime.acking;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the XOR ledger against a model that simply counts each tree's unacked tuples. */
class LedgerTest {
  private static final int EXECUTOR = 16_383;

  private static final class Tree {
    int id;
    long root;
    int unacked;
    int rotationsSeen;
    boolean hasEnded;
  }

  /** A tuple in flight: its edge, and the edges anchored to it so far. */
  private static final class Tuple {
    final Tree tree;
    long edges;

    Tuple(Tree tree, long edge) {
      this.tree = tree;
      edges = edge;
      tree.unacked++;
    }
  }

  private final List<Tree> pending = new ArrayList<>();
  private final List<Tuple> inFlight = new ArrayList<>();
  private final Map<Object, Boolean> expected = new HashMap<>();
  private final Map<Object, Boolean> told = new HashMap<>();

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsEachTreeOnceAndExactlyWhenTheModelDoes(int seed) {
    Random random = new Random(seed);
    // Starts just short of the serial number's wrap.
    Ledger ledger = new Ledger(EXECUTOR, RootId.MAX_SERIAL - random.nextInt(500));
    int emitPercent = 10 + random.nextInt(40);
    int emitted = 0;
    for (int step = 0; step < 20_000; step++) {
      if (inFlight.isEmpty() || random.nextInt(100) < emitPercent) {
        emit(ledger, random, emitted++);
      } else if (random.nextInt(2000) == 0) {
        rotate(ledger);
      } else {
        handleTuple(ledger, random);
      }
      assertThat(told.size() + ledger.endedCount()).isEqualTo(expected.size());
      if (random.nextInt(200) == 0) {
        tell(ledger, random.nextInt(ledger.endedCount() + 1));
      }
      assertThat(ledger.pending()).isEqualTo(emitted - told.size());
    }
    rotate(ledger);
    rotate(ledger);
    tell(ledger, ledger.endedCount());

    assertThat(told).isEqualTo(expected).hasSize(emitted).containsValues(true, false);
    assertThat(ledger.pending()).isZero();
  }

  private void emit(Ledger ledger, Random random, int id) {
    Tree tree = new Tree();
    tree.id = id;
    tree.root = ledger.begin(id, ~id, 7L * id);
    assertThat(RootId.executor(tree.root)).isEqualTo(EXECUTOR);
    pending.add(tree);
    long edges = 0;
    for (int copies = random.nextInt(3); copies > 0; copies--) {
      edges ^= send(tree, random);
    }
    ledger.sent(tree.root, edges);
    if (tree.unacked == 0) {
      end(tree, true);
    }
  }

  private long send(Tree tree, Random random) {
    long edge = random.nextLong();
    inFlight.add(new Tuple(tree, edge));
    return edge;
  }

  /** Tuples of ended trees stay in flight, so their late reports meet reused slots. */
  private void handleTuple(Ledger ledger, Random random) {
    int index = random.nextInt(inFlight.size());
    Tuple tuple = inFlight.get(index);
    int action = random.nextInt(100);
    if (action < 25) {
      tuple.edges ^= send(tuple.tree, random);
    } else if (action < 30) {
      ledger.accept(tuple.tree.root | RootId.RESET_TIMEOUT, 0);
      tuple.tree.rotationsSeen = 0;
    } else if (action < 34) {
      inFlight.remove(index);
      ledger.accept(tuple.tree.root | RootId.FAIL, 0);
      end(tuple.tree, false);
    } else {
      inFlight.remove(index);
      ledger.accept(tuple.tree.root, tuple.edges);
      if (--tuple.tree.unacked == 0) {
        end(tuple.tree, true);
      }
    }
  }

  private void rotate(Ledger ledger) {
    ledger.rotate();
    pending.removeIf(tree -> tree.hasEnded);
    for (Tree tree : pending) {
      if (++tree.rotationsSeen == 2) {
        end(tree, false);
      }
    }
  }

  private void end(Tree tree, boolean isAcked) {
    if (!tree.hasEnded) {
      tree.hasEnded = true;
      expected.put(tree.id, isAcked);
    }
  }

  private void tell(Ledger ledger, int count) {
    Ledger.Outcome outcome = new Ledger.Outcome();
    for (int i = 0; i < count; i++) {
      int id = (Integer) ledger.takeEnded(outcome);
      assertThat(outcome.tag).isEqualTo(~id);
      assertThat(outcome.startedAt).isEqualTo(7L * id);
      assertThat(told.put(id, outcome.isAcked)).isNull();
    }
  }

  @Test
  void ignoresReportsForAnEarlierInstancesTrees() {
    long staleRoot = new Ledger(0, 100).begin("old", 0, 0);
    Ledger restarted = new Ledger(0, 9000);
    restarted.sent(restarted.begin("new", 0, 0), 42);

    restarted.accept(staleRoot, 42);
    restarted.accept(staleRoot | RootId.FAIL, 0);

    assertThat(restarted.endedCount()).isZero();
  }

  @Test
  void forgetsADiscardedTree() {
    Ledger ledger = new Ledger(0, 0);
    ledger.discard(ledger.begin("id", 0, 0));
    ledger.rotate();
    ledger.rotate();

    assertThat(ledger.pending()).isZero();
    assertThat(ledger.endedCount()).isZero();
  }
}
