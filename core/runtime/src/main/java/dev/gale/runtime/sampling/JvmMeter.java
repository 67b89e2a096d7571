package dev.gale.runtime.sampling;

import dev.gale.control.Observation;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** Measures this process's CPU and garbage collection, from its own creation on. */
final class JvmMeter {
  private final String host;
  private final MachineMeter machine = new MachineMeter();
  private final long cpuBefore = cpuNanos();
  private final long pausedBefore = ofPauses(GarbageCollectorMXBean::getCollectionTime);
  private final long collectionsBefore = ofPauses(GarbageCollectorMXBean::getCollectionCount);

  JvmMeter(String host) {
    this.host = host;
  }

  Observation.Jvm read(long nanos) {
    long pausedMillis = ofPauses(GarbageCollectorMXBean::getCollectionTime) - pausedBefore;
    return new Observation.Jvm(
        host,
        ProcessHandle.current().pid(),
        Runtime.getRuntime().availableProcessors(),
        (double) (cpuNanos() - cpuBefore) / nanos,
        machine.load(),
        Math.min(1, (double) TimeUnit.MILLISECONDS.toNanos(pausedMillis) / nanos),
        ofPauses(GarbageCollectorMXBean::getCollectionCount) - collectionsBefore,
        heapKept(),
        Runtime.getRuntime().maxMemory());
  }

  static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().map(Duration::toNanos).orElse(0L);
  }

  /** ZGC and Shenandoah also have a bean for their cycles, which stop no thread. */
  private static long ofPauses(ToLongFunction<GarbageCollectorMXBean> figure) {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> !collector.getName().endsWith("Cycles"))
        .mapToLong(figure)
        .sum();
  }

  private static long heapKept() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
