package dev.gale.runtime.sampling;

import com.sun.management.ThreadMXBean;
import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.control.Observation.Flow;
import dev.gale.control.Observation.Holding;
import dev.gale.control.Observation.Site;
import dev.gale.runtime.stats.StreamCounters;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Adds up the stack samples of one executor, and what it has counted since this was created. */
final class ExecutorMeter {
  private static final int MAX_SITES = 20;
  private static final double NANOS_PER_SECOND = 1e9;

  /** A thread that gets less of a core than this, while it seems to run, is waiting in C code. */
  private static final double LEAST_CPU_OF_RUNNING = 0.05;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final Sampled executor;
  private final Map<StackSample, Integer> samples = new HashMap<>();
  private final Map<GlobalStreamId, StreamCounters> countersBefore;
  private final Flow flowBefore;
  private final long cpuBefore;
  private final long allocatedBefore;
  private final long atMaxPendingBefore;
  private int looks;
  private int runningLooks;
  private int ownRunningLooks;
  private long queuedInAll;
  private long timedOut;

  ExecutorMeter(Sampled executor) {
    this.executor = executor;
    countersBefore = executor.counters().snapshot();
    flowBefore = flowOf(countersBefore);
    cpuBefore = cpuNanos();
    allocatedBefore = allocatedBytes();
    atMaxPendingBefore = executor.counters().nanosAtMaxPending.get();
  }

  /** Null stands for a thread that has not started. */
  void look(@Nullable ThreadInfo thread) {
    if (thread != null && looks > 0 && StackSample.isWakingAnother(thread.getStackTrace())) {
      return;
    }
    StackSample sample =
        thread == null ? new StackSample(Activity.OPENING, "", false) : sampleOf(thread);
    samples.merge(sample, 1, Integer::sum);
    looks++;
    queuedInAll += executor.queued().getAsLong();
    timedOut = Math.max(timedOut, executor.counters().timedOutAtLastSweep.get());
  }

  /**
   * In a chain, an executor is idle while an earlier one has the thread, and waits for a later one.
   */
  private StackSample sampleOf(ThreadInfo thread) {
    int ahead = StackSample.placeInChain(thread.getStackTrace()) - executor.placeInChain();
    if (thread.getThreadState() == Thread.State.RUNNABLE) {
      runningLooks++;
      ownRunningLooks += ahead == 0 ? 1 : 0;
    }
    return ahead == 0
        ? StackSample.of(
            StackSample.innermost(thread.getStackTrace()),
            thread.getThreadState(),
            executor.planned().isSpout())
        : new StackSample(ahead > 0 ? Activity.BACK_PRESSURED : Activity.IDLE, "", false);
  }

  /** Its part of what the thread has used. */
  private double partOfThread() {
    if (runningLooks == 0) {
      return executor.placeInChain() == 0 ? 1 : 0;
    }
    return (double) ownRunningLooks / runningLooks;
  }

  Observation.OfExecutor read(long nanos) {
    double seconds = nanos / NANOS_PER_SECOND;
    double cores = partOfThread() * (cpuNanos() - cpuBefore) / nanos;
    List<Site> sites = sites(cores);
    Map<Activity, Double> time = new EnumMap<>(Activity.class);
    sites.forEach(site -> time.merge(site.activity(), site.share(), Double::sum));
    // A spout with a wait strategy of its own looks idle at max pending.
    long atMaxPending = executor.counters().nanosAtMaxPending.get() - atMaxPendingBefore;
    time.merge(Activity.AT_MAX_PENDING, Math.min(1, (double) atMaxPending / nanos), Math::max);
    Map<GlobalStreamId, StreamCounters> counters = executor.counters().snapshot();
    Flow ever = flowOf(counters);
    return new Observation.OfExecutor(
        executor.planned().index(),
        time,
        sites.stream().filter(site -> !site.frame().isEmpty()).limit(MAX_SITES).toList(),
        cores,
        partOfThread() * (allocatedBytes() - allocatedBefore) / seconds,
        (double) queuedInAll / looks,
        new Flow(
            (ever.emitted() - flowBefore.emitted()) / seconds,
            Math.max(0, ever.received() - flowBefore.received()) / seconds,
            (ever.executed() - flowBefore.executed()) / seconds,
            (ever.acked() - flowBefore.acked()) / seconds,
            (ever.emptyCalls() - flowBefore.emptyCalls()) / seconds),
        ever,
        timedOut,
        holdings(counters));
  }

  /** The commonest first. */
  private List<Site> sites(double cores) {
    int computing =
        samples.entrySet().stream()
            .filter(seen -> seen.getKey().activity() == Activity.COMPUTING)
            .mapToInt(Map.Entry::getValue)
            .sum();
    boolean waitsInC = cores < LEAST_CPU_OF_RUNNING * computing / looks;
    List<Site> sites = new ArrayList<>();
    samples.forEach(
        (sample, count) -> {
          Activity activity = sample.isNative() && waitsInC ? Activity.WAITING : sample.activity();
          sites.add(new Site(activity, sample.frame(), (double) count / looks));
        });
    sites.sort(Comparator.comparingDouble(Site::share).reversed());
    return sites;
  }

  private Flow flowOf(Map<GlobalStreamId, StreamCounters> counters) {
    List<StreamCounters> users =
        counters.entrySet().stream()
            .filter(entry -> !Utils.isSystemId(entry.getKey().get_streamId()))
            .map(Map.Entry::getValue)
            .toList();
    double executed = users.stream().mapToDouble(counts -> counts.executed).sum();
    return new Flow(
        users.stream().mapToDouble(counts -> counts.emitted).sum(),
        executed + executor.queued().getAsLong(),
        executed,
        users.stream().mapToDouble(counts -> counts.acked).sum(),
        executor.counters().emptyCalls.doubleValue());
  }

  private List<Holding> holdings(Map<GlobalStreamId, StreamCounters> counters) {
    List<Holding> holdings = new ArrayList<>();
    countersBefore.forEach(
        (stream, before) -> {
          if (before.held > 0) {
            StreamCounters now = counters.getOrDefault(stream, before);
            holdings.add(
                new Holding(
                    stream.get_componentId(),
                    stream.get_streamId(),
                    now.executed,
                    now.acked + now.failed));
          }
        });
    return holdings;
  }

  private long cpuNanos() {
    return Math.max(0, threads.getThreadCpuTime(executor.thread().getId()));
  }

  private long allocatedBytes() {
    return Math.max(0, threads.getThreadAllocatedBytes(executor.thread().getId()));
  }
}
