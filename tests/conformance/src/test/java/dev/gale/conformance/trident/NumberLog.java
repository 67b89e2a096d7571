package dev.gale.conformance.trident;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * A source like a Kafka topic: two partitions that together hold the numbers from 0 up to {@code
 * size}, each with its last digit. Trident alone remembers how far they have been read.
 */
record NumberLog(int size) implements Serializable {
  private static final int PARTITIONS = 2;
  private static final int BATCH = 20;
  private static final Fields FIELDS = new Fields("n", "digit");

  private record Partition(int index) implements ISpoutPartition {
    @Override
    public String getId() {
      return "p" + index;
    }
  }

  /** A replayed batch holds the same tuples. */
  IPartitionedTridentSpout<?, ?, ?> transactional() {
    return new Transactional(this);
  }

  /** A replayed batch holds fewer. */
  IOpaquePartitionedTridentSpout<?, ?, ?> opaque() {
    return new Opaque(this);
  }

  /** The metadata of a batch is its first offset and the one after its last. */
  private Map<Partition, List<Integer>> emitNext(
      TridentCollector out,
      Set<Partition> partitions,
      Map<Partition, List<Integer>> last,
      int count) {
    Map<Partition, List<Integer>> ranges = new HashMap<>();
    for (Partition partition : partitions) {
      int from = last.get(partition) == null ? 0 : last.get(partition).get(1);
      ranges.put(partition, List.of(from, Math.min(from + count, size / PARTITIONS)));
      emit(out, partition, ranges.get(partition));
    }
    return ranges;
  }

  private static void emit(TridentCollector out, Partition partition, List<Integer> range) {
    for (int offset = range.get(0); offset < range.get(1); offset++) {
      int n = offset * PARTITIONS + partition.index();
      out.emit(new Values(n, n % 10));
    }
  }

  private static final class Planner
      implements IPartitionedTridentSpout.Coordinator<Integer>,
          IOpaquePartitionedTridentSpout.Coordinator<Integer> {
    @Override
    public Integer getPartitionsForBatch() {
      return PARTITIONS;
    }

    @Override
    public boolean isReady(long transaction) {
      return true;
    }

    @Override
    public void close() {}
  }

  private record Reader(NumberLog log, boolean isOpaque)
      implements IPartitionedTridentSpout.Emitter<Integer, Partition, List<Integer>>,
          IOpaquePartitionedTridentSpout.Emitter<Integer, Partition, List<Integer>> {
    @Override
    public List<Partition> getOrderedPartitions(Integer count) {
      return IntStream.range(0, count).mapToObj(Partition::new).toList();
    }

    @Override
    public List<Partition> getPartitionsForTask(int task, int tasks, List<Partition> all) {
      return IPartitionedTridentSpout.Emitter.super.getPartitionsForTask(task, tasks, all);
    }

    @Override
    public Map<Partition, List<Integer>> emitBatchNew(
        TransactionAttempt attempt,
        TridentCollector out,
        Set<Partition> partitions,
        Map<Partition, List<Integer>> last) {
      // Fewer but of the same digits: opaque state mends only the keys that a replay touches.
      int count = isOpaque && attempt.getAttemptId() > 0 ? BATCH / 2 : BATCH;
      return log.emitNext(out, partitions, last, count);
    }

    @Override
    public void reEmitPartitionBatch(
        TransactionAttempt attempt,
        TridentCollector out,
        Partition partition,
        List<Integer> range) {
      emit(out, partition, range);
    }

    @Override
    public void refreshPartitions(List<Partition> own) {}

    @Override
    public void close() {}
  }

  private record Transactional(NumberLog log)
      implements IPartitionedTridentSpout<Integer, Partition, List<Integer>> {
    @Override
    public Planner getCoordinator(Map<String, Object> conf, TopologyContext context) {
      return new Planner();
    }

    @Override
    public Reader getEmitter(Map<String, Object> conf, TopologyContext context) {
      return new Reader(log, false);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }

    @Override
    public Fields getOutputFields() {
      return FIELDS;
    }
  }

  private record Opaque(NumberLog log)
      implements IOpaquePartitionedTridentSpout<Integer, Partition, List<Integer>> {
    @Override
    public Planner getCoordinator(Map<String, Object> conf, TopologyContext context) {
      return new Planner();
    }

    @Override
    public Reader getEmitter(Map<String, Object> conf, TopologyContext context) {
      return new Reader(log, true);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }

    @Override
    public Fields getOutputFields() {
      return FIELDS;
    }
  }
}
