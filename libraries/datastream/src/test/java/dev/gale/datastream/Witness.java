package dev.gale.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;

/**
 * Keeps every row in its checkpointed state, where one that is lost or repeated in a recovery
 * shows. If it has a seed, it declines some checkpoints, and crashes at some row after a completed
 * one.
 */
final class Witness extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<Row, Void> {
  static final int CRASHES = 3;

  /** What the operator knows, for the test. */
  static final class View {
    final AtomicInteger crashes = new AtomicInteger();
    final AtomicInteger declines = new AtomicInteger();
    volatile Queue<Row> rows = new ConcurrentLinkedQueue<>();
    volatile Set<Object> savedFirstFields = Set.of();
    volatile boolean hasSeenLastWatermark;

    /** A checkpoint has completed since the last crash that is to come. */
    volatile boolean isSteady;
  }

  private static final Map<UUID, View> VIEWS = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();
  private final TypeInformation<Row> type;
  private final Long seed;
  private transient View view;
  private transient ListState<Row> state;
  private transient Random random;
  private transient int rowsUntilCrash;

  private Witness(TypeInformation<Row> type, Long seed) {
    this.type = type;
    this.seed = seed;
  }

  static View of(String uid, DataStream<Row> rows, Long seed) {
    Witness witness = new Witness(rows.getType(), seed);
    VIEWS.put(witness.id, new View());
    rows.global().transform(uid, Types.VOID, witness).uid(uid).setParallelism(1);
    return VIEWS.get(witness.id);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    view = VIEWS.get(id);
    random = seed == null ? null : new Random(seed + view.crashes.get());
    state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("rows", type));
    Queue<Row> restored = new ConcurrentLinkedQueue<>();
    var copier = getRuntimeContext().createSerializer(type);
    state.get().forEach(row -> restored.add(copier.copy(row)));
    view.rows = restored;
  }

  @Override
  public void processElement(StreamRecord<Row> record) throws Exception {
    assertThat(view.hasSeenLastWatermark).as("a row came after the last watermark").isFalse();
    view.rows.add(record.getValue());
    state.add(record.getValue());
    if (rowsUntilCrash > 0 && --rowsUntilCrash == 0) {
      view.crashes.incrementAndGet();
      throw new IllegalStateException("A seeded crash");
    }
  }

  @Override
  public void processWatermark(Watermark mark) {
    view.hasSeenLastWatermark = mark.getTimestamp() == Long.MAX_VALUE;
  }

  @Override
  public void snapshotState(StateSnapshotContext context) {
    if (random != null
        && !view.rows.isEmpty()
        && view.declines.get() <= view.crashes.get()
        && view.declines.get() < CRASHES) {
      view.declines.incrementAndGet();
      getContainingTask()
          .getEnvironment()
          .declineCheckpoint(
              context.getCheckpointId(),
              new CheckpointException(CheckpointFailureReason.CHECKPOINT_DECLINED));
    } else {
      view.savedFirstFields =
          view.rows.stream().map(row -> row.getField(0)).collect(Collectors.toSet());
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    view.isSteady = random == null || view.crashes.get() == CRASHES;
    if (random != null && rowsUntilCrash == 0 && view.crashes.get() < view.declines.get()) {
      rowsUntilCrash = random.nextInt(1, 200);
    }
  }
}
