package dev.gale.conformance.trident;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Script;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.trident.Stream;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.spout.RichSpoutBatchExecutor;
import org.apache.storm.trident.testing.CountAsAggregator;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.trident.windowing.InMemoryWindowsStoreFactory;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TridentTest extends TridentConformanceTest {
  private static final NumberLog LOG = new NumberLog(400);

  /** Spoils the third transaction after some of its counts are stored. */
  private static Script<Long> spoilOnce(Gate spoiled, RuntimeException error) {
    return transaction -> {
      if (transaction == 3 && !spoiled.isOpen()) {
        spoiled.open();
        throw error;
      }
    };
  }

  @Test
  void transactionalAndOpaqueCountsAreExactAfterAFailedBatch() throws Exception {
    List<Gate> failed = List.of(new Gate(), new Gate());
    CountStore transactional = new CountStore(spoilOnce(failed.get(0), new FailedException()));
    CountStore opaque = new CountStore(spoilOnce(failed.get(1), new FailedException()));
    TridentTopology trident = new TridentTopology();
    countDigits(
        trident.newStream(freshStream(), LOG.transactional()), transactional.transactional());
    countDigits(trident.newStream(freshStream(), LOG.opaque()), opaque.opaque());
    submit(trident);

    transactional.awaitEach(40);
    opaque.awaitEach(40);
    assertThat(failed).allMatch(Gate::isOpen);
  }

  @Test
  @Tag(Engine.NOT_ON_STORM)
  void countsAreExactAfterACrashInTheMiddleOfACommit() throws Exception {
    expectErrors();
    Gate crashed = new Gate();
    CountStore store = new CountStore(spoilOnce(crashed, new IllegalStateException("disk")));
    TridentTopology trident = new TridentTopology();
    countDigits(trident.newStream(freshStream(), LOG.opaque()), store.opaque());
    submit(trident);

    store.awaitEach(40);
    assertThat(crashed.isOpen()).isTrue();
  }

  @Test
  void newTopologyGoesOnWhereZooKeeperSaysTheLastOneStopped() throws Exception {
    String stream = freshStream();
    CountStore store = new CountStore(transaction -> {});
    TridentTopology first = new TridentTopology();
    countDigits(first.newStream(stream, new NumberLog(200).opaque()), store.opaque());
    RunningTopology running = submit(first);
    store.awaitEach(20);
    running.deactivate();
    store.awaitEach(20);
    running.kill(0);
    eventually(() -> assertThat(running.isListed()).isFalse());

    TridentTopology second = new TridentTopology();
    countDigits(second.newStream(stream, LOG.opaque()), store.opaque());
    submit(second);

    store.awaitEach(40);
  }

  @Test
  void joinsWindowsAndStateQueriesSeeEveryTuple() throws Exception {
    Probe<List<Object>> joined = new Probe<>();
    Probe<Object> windows = new Probe<>();
    Probe<Object> answers = new Probe<>();
    TridentTopology trident = new TridentTopology();
    Stream numbers = trident.newStream(freshStream(), new NumberLog(120).transactional());

    Stream squares =
        numbers
            .map(
                t -> new Values(t.getInteger(0), t.getInteger(0) * t.getInteger(0)),
                new Fields("root", "square"))
            .shuffle();
    trident
        .join(
            numbers,
            new Fields("n"),
            squares,
            new Fields("root"),
            new Fields("n", "digit", "square"))
        .parallelismHint(2)
        .peek(t -> joined.add(List.of(t.get(0), t.get(1), t.get(2))));

    numbers
        .global()
        .tumblingWindow(
            40,
            new InMemoryWindowsStoreFactory(),
            DIGIT,
            new CountAsAggregator(),
            new Fields("size"))
        .peek(t -> windows.add(t.get(0)));

    TridentState counts =
        numbers
            .groupBy(DIGIT)
            .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("count"))
            .parallelismHint(2);
    Gate counted = new Gate();
    counts.newValuesStream().filter(new Reaches(7, 12)).peek(t -> counted.open());
    trident
        .newStream(
            freshStream(),
            new Gated(
                counted, Spouts.idle().fields("digit").once(s -> s.out().emit(new Values(7), 7))))
        .groupBy(DIGIT)
        .stateQuery(counts, DIGIT, new MapGet(), new Fields("count"))
        .peek(t -> answers.add(t.getValueByField("count")));
    submit(trident);

    assertThat(joined.await(120))
        .containsExactlyInAnyOrderElementsOf(
            Spouts.numbers(120).stream().map(n -> List.<Object>of(n, n % 10, n * n)).toList());
    assertThat(windows.await(3)).containsExactly(40L, 40L, 40L);
    assertThat(answers.awaitFirst()).isEqualTo(12L);
  }

  /**
   * Starts no batch until its gate opens. A Trident bolt files batches under their number alone, so
   * one that gets the same number from two streams at once confuses them, and waits for the
   * timeout.
   */
  private static final class Gated extends RichSpoutBatchExecutor {
    private final Gate gate;

    Gated(Gate gate, IRichSpout spout) {
      super(spout);
      this.gate = gate;
    }

    @Override
    public BatchCoordinator<Object> getCoordinator(
        String id, Map<String, Object> conf, TopologyContext context) {
      return new BatchCoordinator<>() {
        @Override
        public boolean isReady(long transaction) {
          return gate.isOpen();
        }

        @Override
        public Object initializeTransaction(long transaction, Object previous, Object current) {
          return null;
        }

        @Override
        public void success(long transaction) {}

        @Override
        public void close() {}
      };
    }
  }

  private static final class Reaches extends BaseFilter {
    private final List<Object> wanted;

    Reaches(int digit, long count) {
      wanted = List.of(digit, count);
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      return wanted.equals(List.of(tuple.get(0), tuple.get(1)));
    }
  }
}
