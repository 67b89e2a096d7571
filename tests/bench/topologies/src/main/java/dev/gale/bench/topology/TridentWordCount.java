package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;

/** Trident's textbook word count, into its own state in memory. */
final class TridentWordCount {
  private static final int PARTITIONS = 2;

  /** The spout's task and the state's. The rest run only Trident's own code. */
  static final int PROBED_TASKS = 1 + PARTITIONS;

  private TridentWordCount() {}

  static StormTopology topology(int batchSize) {
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("sentences", new SentenceBatchSpout(batchSize))
        .shuffle()
        .each(new Fields("sentence"), new Split(), SplitBolt.FIELDS)
        .parallelismHint(PARTITIONS)
        .groupBy(SplitBolt.FIELDS)
        .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("count"))
        .parallelismHint(PARTITIONS)
        .newValuesStream()
        .each(new Fields("word", "count"), new LatestCounts());
    return trident.build();
  }

  /** Shows the probe what the state has stored. */
  private static final class LatestCounts extends BaseFilter {
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      Probe.attach(
          conf,
          "partition-" + context.getPartitionIndex(),
          () -> new TaskReport.Words(Map.copyOf(counts)));
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      counts.put(tuple.getString(0), tuple.getLong(1));
      return false;
    }
  }
}
