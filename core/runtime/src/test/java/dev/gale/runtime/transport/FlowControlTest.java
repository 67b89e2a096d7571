package dev.gale.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Most tests run with all executors in one worker, and with each in its own. */
class FlowControlTest {
  private static final int CAPACITY = 32_768;
  private static final int BOLT = 0;
  private static final int SPOUT = 1;
  private static final int OTHER_SPOUT = 2;

  private int received;
  private final Receiver counter = (sender, header, values, root, edge, trees) -> ++received > 0;

  private static Workers twoSpoutsAndABolt(int workers) {
    return new Workers(
        new Plans()
            .spout("spout", 2)
            .bolt("bolt", 1, 1, "spout")
            .plan(Map.of(Config.TOPOLOGY_WORKERS, workers)));
  }

  private static void send(Outbox outbox, Object value) {
    outbox.linkTo(BOLT).send(0, List.of(value), 0, 0, null);
    outbox.wrote();
  }

  private static int sendUntilCongested(Workers workers, int spout, Object value) {
    Outbox outbox = workers.executor(spout).outbox();
    int sent = 0;
    for (; !outbox.isCongested() && sent < 10 * CAPACITY; sent++) {
      send(outbox, value);
      workers.moveFrames();
    }
    outbox.flush();
    return sent;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void stalledBoltAbsorbsItsWholeBufferFromOneSenderAndStillAdmitsAnother(int workerCount) {
    Workers workers = twoSpoutsAndABolt(workerCount);

    int first = sendUntilCongested(workers, SPOUT, 1);
    int second = sendUntilCongested(workers, OTHER_SPOUT, 1);
    workers.deliver(BOLT, counter);

    assertThat(first).isBetween(CAPACITY, CAPACITY + Link.MAX_BATCH);
    assertThat(second).isBetween(CAPACITY / 2, CAPACITY / 2 + Link.MAX_BATCH);
    assertThat(received).isEqualTo(first + second);
    assertThat(workers.executor(SPOUT).outbox().isCongested()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void senderWithManyTargetsHandsOverAllThatItWroteEachTimeItIdles(int workerCount) {
    int bolts = 40;
    Workers workers =
        new Workers(
            new Plans()
                .spout("spout", 1)
                .bolt("bolt", bolts, bolts, "spout")
                .plan(Map.of(Config.TOPOLOGY_WORKERS, workerCount)));
    Outbox outbox = workers.executor(bolts).outbox();

    for (int round = 1; round <= 3; round++) {
      for (int bolt = 0; bolt < bolts; bolt++) {
        outbox.linkTo(bolt).send(0, List.of(round), 0, 0, null);
      }
      outbox.flushBeforeIdling();
      workers.moveFrames();
      for (int bolt = 0; bolt < bolts; bolt++) {
        assertThat(workers.executor(bolt).inbox().backlog()).isPositive();
        workers.deliver(bolt, counter);
        assertThat(workers.executor(bolt).inbox().backlog()).isZero();
      }
      assertThat(received).isEqualTo(round * bolts);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void quietSendersTupleWaitsBehindABusyOnesBacklog(int workerCount) {
    Workers workers = twoSpoutsAndABolt(workerCount);
    int backlog = sendUntilCongested(workers, SPOUT, "early");
    send(workers.executor(OTHER_SPOUT).outbox(), "late");

    List<Object> order = new ArrayList<>();
    workers.deliver(BOLT, (sender, header, values, root, edge, trees) -> order.addAll(values));

    assertThat(order.indexOf("late")).isEqualTo(backlog);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void senderGetsCreditBackFromABoltThatCrashedOnItsLastTuple(int workerCount) {
    Workers workers = twoSpoutsAndABolt(workerCount);
    assertThat(sendUntilCongested(workers, SPOUT, new byte[40 << 20])).isOne();

    Receiver crashing =
        (sender, header, values, root, edge, trees) -> {
          throw new IllegalStateException("crash");
        };
    assertThatThrownBy(() -> workers.deliver(BOLT, crashing)).hasMessage("crash");
    workers.moveFrames();

    assertThat(workers.executor(SPOUT).outbox().isCongested()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void acksForASleepingSpoutDoNotPileUp(int workerCount) {
    Workers workers = twoSpoutsAndABolt(workerCount);
    workers.executor(SPOUT).ackInbox().sendTo((report, edges) -> received++);

    for (int i = 0; i < 3_000_000; i++) {
      workers.executor(BOLT).outbox().report((long) SPOUT << 48 | (1 + i % 2), i, true);
      workers.moveFrames();
    }

    assertThat(received).isGreaterThan(2_400_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 10_000, 100_000})
  void fullQueuesFitASmallHeap(int valueBytes) {
    long heap = 256 << 20;
    int queues = 12;

    long tuples =
        2L * CAPACITY * queues / TupleWeigher.of(heap, queues, CAPACITY).weigh(valueBytes);

    assertThat(tuples * (valueBytes + 96)).isBetween(heap / 32, heap / 8);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void largeValuesUseUpCreditByTheirSize(int workerCount) {
    int sent = sendUntilCongested(twoSpoutsAndABolt(workerCount), SPOUT, new byte[1 << 20]);

    assertThat(sent).isEqualTo(32);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void firstTupleLeavesAtOnceAndTheEndOfABurstOnTheTimer(int workerCount) {
    Workers workers = twoSpoutsAndABolt(workerCount);
    Outbox outbox = workers.executor(SPOUT).outbox();

    send(outbox, 0);
    workers.deliver(BOLT, counter);
    assertThat(received).isEqualTo(1);

    for (int i = 1; i < 5000; i++) {
      send(outbox, i);
    }
    workers.fireFlushTimer();
    workers.deliver(BOLT, counter);
    assertThat(received).isEqualTo(5000);
  }
}
