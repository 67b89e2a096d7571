package org.apache.storm.testing;

import dev.gale.localmode.Polling;
import dev.gale.localmode.Traffic;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.ILocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Time;

/** A topology for a tracked cluster, where a test can wait until its tuples have had all effect. */
public class TrackedTopology {
  private final StormTopology topology;
  private final ILocalCluster cluster;
  private final Traffic traffic;
  private final AtomicInteger awaited = new AtomicInteger();

  public TrackedTopology(StormTopology topology, ILocalCluster cluster) {
    this.topology = topology.deepCopy();
    this.cluster = cluster;
    traffic = Traffic.byId(cluster.getTrackedId());
  }

  public StormTopology getTopology() {
    return topology;
  }

  public ILocalCluster getCluster() {
    return cluster;
  }

  public void trackedWait() {
    trackedWait(1);
  }

  public void trackedWait(int emits) {
    trackedWait(emits, Testing.TEST_TIMEOUT_MS);
  }

  /** Waits until the spouts have emitted so many more tuples, and nothing is in flight. */
  public void trackedWait(int emits, int timeoutMillis) {
    int total = awaited.get() + emits;
    Polling.await(
        timeoutMillis,
        () -> "The spouts were to emit " + total + " tuples and all to be processed: " + traffic,
        () -> traffic.count(Traffic.SPOUT_EMITTED) == total && traffic.staysQuietFor(Polling.PAUSE),
        () -> {
          if (Time.isSimulating()) {
            Time.advanceTimeSecs(1);
          }
          Polling.pause(Polling.PAUSE.multipliedBy(10));
        });
    awaited.set(total);
  }

  public int globalAmt(String counter) {
    return traffic.count(counter);
  }
}
