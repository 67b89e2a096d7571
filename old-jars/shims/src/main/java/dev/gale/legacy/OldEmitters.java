package dev.gale.legacy;

import dev.gale.config.OldSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.spout.OpaquePartitionedTridentSpoutExecutor;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.trident.topology.state.TransactionalState;
import org.jspecify.annotations.Nullable;

/** Before Storm 2.7, Trident asked an emitter for one partition at a time. */
public final class OldEmitters {
  private OldEmitters() {}

  /** The old form of {@link IPartitionedTridentSpout.Emitter}. */
  public interface Partitioned {
    Object emitPartitionBatchNew(
        TransactionAttempt attempt,
        TridentCollector out,
        ISpoutPartition partition,
        @Nullable Object last);

    void emitPartitionBatch(
        TransactionAttempt attempt, TridentCollector out, ISpoutPartition partition, Object batch);
  }

  /** The old form of {@link IOpaquePartitionedTridentSpout.Emitter}. */
  public interface Opaque {
    Object emitPartitionBatch(
        TransactionAttempt attempt,
        TridentCollector out,
        ISpoutPartition partition,
        @Nullable Object last);
  }

  /** From Storm 1.1 to 1.2.2, such an emitter picked its partitions from the coordinator's data. */
  public interface Picking {
    List<ISpoutPartition> getPartitionsForTask(int task, int tasks, @Nullable Object coordinators);
  }

  @Bridges(in = IPartitionedTridentSpout.Emitter.class, until = "2.6")
  public static Map<ISpoutPartition, Object> emitBatchNew(
      Partitioned emitter,
      TransactionAttempt attempt,
      TridentCollector out,
      Set<ISpoutPartition> partitions,
      Map<ISpoutPartition, Object> last) {
    return emitBatchNew((Opaque) emitter::emitPartitionBatchNew, attempt, out, partitions, last);
  }

  /** A partition that the first attempt never reached has no batch, and the next one covers it. */
  @Bridges(in = IPartitionedTridentSpout.Emitter.class, until = "2.6")
  public static void reEmitPartitionBatch(
      Partitioned emitter,
      TransactionAttempt attempt,
      TridentCollector out,
      ISpoutPartition partition,
      @Nullable Object batch) {
    if (batch != null) {
      emitter.emitPartitionBatch(attempt, out, partition, batch);
    }
  }

  @Bridges(in = IOpaquePartitionedTridentSpout.Emitter.class, until = "2.6")
  public static Map<ISpoutPartition, Object> emitBatchNew(
      Opaque emitter,
      TransactionAttempt attempt,
      TridentCollector out,
      Set<ISpoutPartition> partitions,
      Map<ISpoutPartition, Object> last) {
    Map<ISpoutPartition, Object> batches = new HashMap<>();
    for (ISpoutPartition partition : partitions) {
      batches.put(
          partition, emitter.emitPartitionBatch(attempt, out, partition, last.get(partition)));
    }
    return batches;
  }

  /** Only marks the emitter: its own method may have the same erasure as today's. */
  @Bridges(in = IOpaquePartitionedTridentSpout.Emitter.class, until = "1.2.2")
  public static void picksFromCoordinatorsData(Picking emitter) {}

  @Filters(in = OpaquePartitionedTridentSpoutExecutor.Emitter.class, resultOf = "getEmitter")
  @SuppressWarnings("unchecked") // As Storm's executor takes every emitter.
  public static Object passCoordinatorsData(Object emitter) {
    return emitter instanceof Picking picking
        ? new PickingEmitter(
            (IOpaquePartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object>) emitter,
            picking)
        : emitter;
  }

  /** Old emitters cast the numbers in their stored batches to Long, however small. */
  @Filters(in = TransactionalState.class, resultOf = "parseWithException", before = "2.6.0")
  public static @Nullable Object withLongs(@Nullable Object parsed) {
    return OldSettings.withLongs(parsed);
  }
}
