package dev.gale.legacy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout.Emitter;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.jspecify.annotations.Nullable;

/**
 * Lets an old emitter pick its partitions from the coordinator's data, which Storm has just passed
 * to it for ordering.
 */
final class PickingEmitter implements Emitter<Object, ISpoutPartition, Object> {
  private final Emitter<Object, ISpoutPartition, Object> emitter;
  private final OldEmitters.Picking picking;
  private @Nullable Object coordinatorsData;

  PickingEmitter(Emitter<Object, ISpoutPartition, Object> emitter, OldEmitters.Picking picking) {
    this.emitter = emitter;
    this.picking = picking;
  }

  @Override
  public List<ISpoutPartition> getOrderedPartitions(Object data) {
    coordinatorsData = data;
    return emitter.getOrderedPartitions(data);
  }

  @Override
  public List<ISpoutPartition> getPartitionsForTask(
      int task, int tasks, List<ISpoutPartition> all) {
    return picking.getPartitionsForTask(task, tasks, coordinatorsData);
  }

  @Override
  public Map<ISpoutPartition, Object> emitBatchNew(
      TransactionAttempt attempt,
      TridentCollector out,
      Set<ISpoutPartition> partitions,
      Map<ISpoutPartition, Object> last) {
    return emitter.emitBatchNew(attempt, out, partitions, last);
  }

  @Override
  public void refreshPartitions(List<ISpoutPartition> own) {
    emitter.refreshPartitions(own);
  }

  @Override
  public void close() {
    emitter.close();
  }
}
