package dev.gale.runtime;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Observation;
import dev.gale.control.Vitals;
import dev.gale.control.WorkerReport;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.sampling.SamplingRuns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.ExecutorStats;

/** Sends a worker's figures when they have changed. Run it each second, on one thread. */
final class Reporter implements Runnable {
  /** An idle worker's figures still change, as its time windows move on. */
  private static final long IDLE_PERIOD_SECONDS = 30;

  private final int worker;
  private final String hostName;
  private final List<Executor> executors;
  private final SamplingRuns sampling;
  private final WorkerHost host;
  private final long startedAtMillis = System.currentTimeMillis();
  private final long startedAtNanos = System.nanoTime();
  private long lastActivity = -1;
  private long lastUptime;
  private boolean wasQuiet;
  private boolean hadOpened;
  private boolean wasDrained;

  Reporter(
      int worker,
      String hostName,
      List<Executor> executors,
      SamplingRuns sampling,
      WorkerHost host) {
    this.worker = worker;
    this.hostName = hostName;
    this.executors = executors;
    this.sampling = sampling;
    this.host = host;
  }

  @Override
  public void run() {
    long uptime = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAtNanos);
    Map<String, Observation> observations = sampling.observations();
    long activity = observations.keySet().hashCode();
    for (Executor executor : executors) {
      activity += executor.counters().total(t -> t.emitted + t.executed + t.acked + t.failed);
    }
    boolean hasOpened = executors.stream().allMatch(Executor::hasOpened);
    boolean isQuiet = executors.stream().allMatch(Executor::isQuiet);
    // Twice, for the tuples that were between two workers or inside a bolt.
    boolean isDrained = isQuiet && wasQuiet;
    boolean isNews = activity != lastActivity || hasOpened != hadOpened || isDrained != wasDrained;
    wasQuiet = isQuiet;
    hadOpened = hasOpened;
    wasDrained = isDrained;
    if (!isNews && uptime - lastUptime < IDLE_PERIOD_SECONDS) {
      return;
    }
    lastActivity = activity;
    lastUptime = uptime;
    Map<Integer, ExecutorStats> stats = new HashMap<>();
    executors.forEach(e -> stats.put(e.planned().index(), e.counters().render(uptime)));
    Map<Integer, Vitals> vitals = new HashMap<>();
    executors.forEach(e -> vitals.put(e.planned().index(), e.counters().vitals(e.queued())));
    host.report(
        new WorkerReport(
                worker,
                hostName,
                startedAtMillis,
                stats,
                observations,
                hasOpened,
                isDrained,
                System.currentTimeMillis(),
                vitals)
            .toBytes());
  }
}
