package dev.gale.conformance.trident;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.RunningTopology;
import org.apache.storm.Config;
import org.apache.storm.thrift.TException;
import org.apache.storm.trident.Stream;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.state.StateFactory;
import org.apache.storm.tuple.Fields;

/** What the tests of Trident share. */
abstract class TridentConformanceTest extends ConformanceTest {
  static final Fields DIGIT = new Fields("digit");

  /** Counts {@link NumberLog}'s digits, with two tasks in each step. */
  static TridentState countDigits(Stream numbers, StateFactory store) {
    return numbers
        .parallelismHint(2)
        .groupBy(DIGIT)
        .persistentAggregate(store, new Count(), new Fields("count"))
        .parallelismHint(2);
  }

  /** A name in ZooKeeper that no earlier run of the suite has used. */
  final String freshStream() {
    return freshName() + "-" + System.nanoTime();
  }

  final RunningTopology submit(TridentTopology trident) throws TException {
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 100);
    conf.setMaxSpoutPending(3);
    return submit(freshName(), trident.build(), null);
  }
}
