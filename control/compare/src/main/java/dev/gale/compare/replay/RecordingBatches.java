package dev.gale.compare.replay;

import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;

/** Notes the batches of a Trident spout, which never hears of a commit or a success. */
final class RecordingBatches implements ITridentSpout<Object> {
  private final Trial trial;
  private final ITridentSpout<Object> spout;

  @SuppressWarnings("unchecked") // Its metadata only passes through.
  RecordingBatches(Trial trial, ITridentSpout<?> spout) {
    this.trial = trial;
    this.spout = (ITridentSpout<Object>) spout;
  }

  @Override
  public BatchCoordinator<Object> getCoordinator(
      String stateId, Map<String, Object> conf, TopologyContext task) {
    BatchCoordinator<Object> own = spout.getCoordinator(stateId, conf, task);
    return new SilentCoordinator() {
      @Override
      public Object initializeTransaction(long batch, Object previous, Object current) {
        return own.initializeTransaction(batch, previous, current);
      }

      @Override
      public boolean isReady(long batch) {
        return own.isReady(batch);
      }
    };
  }

  @Override
  @SuppressWarnings("unchecked") // Storm's emitter for commits extends a raw type.
  public Emitter<Object> getEmitter(
      String stateId, Map<String, Object> conf, TopologyContext task) {
    Emitter<Object> own = spout.getEmitter(stateId, conf, task);
    Sample sample = Sample.toRecord(trial, task);
    return new SilentEmitter() {
      @Override
      public void emitBatch(TransactionAttempt batch, Object metadata, TridentCollector unused) {
        if (!sample.isFull()) {
          own.emitBatch(batch, metadata, new Collector(sample, batch.getTransactionId()));
        }
      }
    };
  }

  private record Collector(Sample sample, long batch) implements TridentCollector {
    @Override
    public void emit(List<Object> values) {
      sample.add("", null, true, batch, values);
    }

    @Override
    public void flush() {}

    @Override
    public void reportError(Throwable error) {
      error.printStackTrace(System.err);
    }
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return spout.getComponentConfiguration();
  }

  @Override
  public Fields getOutputFields() {
    return spout.getOutputFields();
  }
}
