package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IBatchSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits {@link Sentences} in Trident's batches, and empty batches once it is told to stop. */
@SuppressWarnings("NullAway.Init") // Set in open.
final class SentenceBatchSpout implements IBatchSpout {
  private final int batchSize;

  /** The first position of each batch that is under way. */
  private final Map<Long, Long> pending = new HashMap<>();

  private transient Probe probe;
  private transient Tally emitted;
  private transient Tally acked;
  private transient Tally replayed;
  private transient volatile boolean stopped;

  SentenceBatchSpout(int batchSize) {
    this.batchSize = batchSize;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context) {
    emitted = new Tally();
    acked = new Tally();
    replayed = new Tally();
    probe = Probe.attach(context, this::report);
  }

  @Override
  public void emitBatch(long batch, TridentCollector collector) {
    Long earlier = pending.get(batch);
    if (earlier != null) {
      emitFrom(earlier, replayed, collector);
    } else if (probe.stopRequested()) {
      stopped = true;
    } else {
      long first = emitted.total().count();
      pending.put(batch, first);
      emitFrom(first, emitted, collector);
    }
  }

  private void emitFrom(long first, Tally tally, TridentCollector collector) {
    for (long position = first; position < first + batchSize; position++) {
      tally.add(position);
      collector.emit(new Values(Sentences.at(position)));
    }
  }

  @Override
  public void ack(long batch) {
    Long first = pending.remove(batch);
    if (first != null) {
      LongStream.range(first, first + batchSize).forEach(acked::add);
    }
  }

  @Override
  public void close() {}

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return new HashMap<>(); // Trident adds to it.
  }

  @Override
  public Fields getOutputFields() {
    return new Fields("sentence");
  }

  private TaskReport report() {
    boolean hasStopped = stopped; // First: once it is true, the emitted total stands still.
    return new TaskReport.Source(
        emitted.total(), acked.total(), replayed.total().count(), hasStopped);
  }
}
