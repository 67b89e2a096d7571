package dev.gale.compare.replay;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;

/** Emits a sample in the batches that Trident's spout had given. */
final class ReplayingBatches implements ITridentSpout<Object> {
  /** Of all the spouts, whose batches go in step. Each raises it as it opens. */
  private static final AtomicLong LAST_BATCH = new AtomicLong();

  private final Trial trial;
  private final Fields fields;

  ReplayingBatches(Trial trial, Fields fields) {
    this.trial = trial;
    this.fields = fields;
  }

  @Override
  public BatchCoordinator<Object> getCoordinator(
      String stateId, Map<String, Object> conf, TopologyContext task) {
    return new SilentCoordinator() {
      @Override
      public Object initializeTransaction(long batch, Object previous, Object current) {
        return batch;
      }

      @Override
      public boolean isReady(long batch) {
        return batch <= LAST_BATCH.get() || Progress.OF_PROCESS.isUnderLoad;
      }
    };
  }

  @Override
  @SuppressWarnings("unchecked") // Storm's emitter for commits extends a raw type.
  public Emitter<Object> getEmitter(
      String stateId, Map<String, Object> conf, TopologyContext task) {
    Sample sample = Sample.toReplay(trial, task);
    Map<Long, List<Sample.Emit>> batches =
        sample.emits().stream().collect(groupingBy(Sample.Emit::batch));
    batches.keySet().forEach(batch -> LAST_BATCH.accumulateAndGet(batch, Math::max));
    return new SilentEmitter() {
      @Override
      public void emitBatch(TransactionAttempt attempt, Object metadata, TridentCollector out) {
        Progress.OF_PROCESS.noteSpoutsBusy();
        long batch = (attempt.getTransactionId() - 1) % LAST_BATCH.get() + 1;
        batches.getOrDefault(batch, List.of()).forEach(emit -> out.emit(sample.take(emit)));
      }
    };
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of();
  }

  @Override
  public Fields getOutputFields() {
    return fields;
  }
}
