package dev.gale.runtime;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Observation;
import dev.gale.control.Recent;
import dev.gale.control.Vitals;
import dev.gale.control.WorkerReport;
import dev.gale.plan.Plan;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.health.WorkerWatch;
import dev.gale.runtime.sampling.SamplingRuns;
import dev.gale.runtime.sampling.UsageMeter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.ExecutorStats;
import org.jspecify.annotations.Nullable;

/**
 * Sends a worker's figures when it is asked, and unasked when its condition changes or it has news
 * that somebody waits for. Most topologies have nobody looking at them. Run it each second, on one
 * thread.
 */
final class Reporter implements Runnable {
  /** The time windows of the figures move on by steps of this length. */
  private static final long PERIOD_SECONDS = 30;

  private final int worker;
  private final String hostName;
  private final List<Executor> executors;
  private final SamplingRuns sampling;
  private final WorkerHost host;
  private final WorkerWatch watch;
  private final UsageMeter usage = new UsageMeter();
  private final long startedAtMillis = System.currentTimeMillis();
  private final long startedAtNanos = System.nanoTime();
  private long lastUptime = -PERIOD_SECONDS;
  private Set<String> observed = Set.of();
  private boolean wasQuiet;
  private boolean hasOpened;
  private boolean isDrained;
  private long countWhenIdle = -1;
  private long idleSinceNanos;

  Reporter(
      Plan plan,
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
    watch = new WorkerWatch(plan, executors, startedAtMillis);
  }

  @Override
  public void run() {
    boolean hadOpened = hasOpened;
    boolean wasDrained = isDrained;
    boolean isQuiet = isQuiet();
    hasOpened = executors.stream().allMatch(Executor::hasOpened);
    // Twice, for the tuples that were between two workers or inside a bolt.
    isDrained = isQuiet && wasQuiet;
    wasQuiet = isQuiet;
    boolean hasChanged = watch.look(System.currentTimeMillis());
    if (hasChanged
        || hasOpened != hadOpened
        || isDrained != wasDrained
        || !sampling.observations().keySet().equals(observed)
        || uptimeSeconds() - lastUptime >= PERIOD_SECONDS) {
      send(null);
    }
  }

  private boolean isQuiet() {
    return executors.stream().allMatch(Executor::isQuiet);
  }

  private long uptimeSeconds() {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAtNanos);
  }

  /** For the same thread. */
  void answer() {
    send(watch.recent().idleFor(idleMillis()));
  }

  /** Tells of a drain sooner than the look each second, to a caller who keeps asking. */
  private long idleMillis() {
    long now = System.nanoTime();
    boolean isIdle =
        isQuiet() && executors.stream().allMatch(e -> e.planned().isSpout() || e.isWaiting());
    long count =
        executors.stream()
            .mapToLong(e -> e.counters().ofUserStreams(c -> c.emitted + c.executed + c.acked))
            .sum();
    if (!isIdle || count != countWhenIdle) {
      idleSinceNanos = now;
    }
    countWhenIdle = isIdle ? count : -1;
    return TimeUnit.NANOSECONDS.toMillis(now - idleSinceNanos);
  }

  private void send(@Nullable Recent recent) {
    long uptime = uptimeSeconds();
    Map<String, Observation> observations = sampling.observations();
    observed = observations.keySet();
    lastUptime = uptime;
    Map<Integer, ExecutorStats> stats = new HashMap<>();
    executors.forEach(e -> stats.put(e.planned().index(), e.counters().render(uptime)));
    Map<Integer, Vitals> vitals = new HashMap<>();
    executors.forEach(e -> vitals.put(e.planned().index(), watch.vitals(e)));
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
                vitals,
                host.port(worker),
                watch.condition(),
                usage.read(),
                recent)
            .toBytes());
  }
}
