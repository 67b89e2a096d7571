package dev.gale.runtime.sampling;

import dev.gale.control.Observation;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Looks at the stacks of a worker's executors again and again. A stack shows a thread that waits
 * for a core as running, so other load on the machine does not make computing look like waiting.
 */
record Sampler(String host, List<Sampled> executors) {
  private static final int MAX_FRAMES = 256;
  private static final long MIN_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long MAX_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** A look stops every thread of the JVM, so the gap is this many times as long as the look. */
  private static final int GAP_PER_LOOK = 30;

  /** With fewer, a share is mostly chance. A starved sampler goes into overtime for them. */
  private static final int MIN_SAMPLES = 30;

  private static final Duration MAX_OVERTIME = Duration.ofSeconds(5);

  Observation observe(Duration length) throws InterruptedException {
    long[] ids = executors.stream().mapToLong(executor -> executor.thread().getId()).toArray();
    long start = System.nanoTime();
    JvmMeter jvm = new JvmMeter(host);
    List<ExecutorMeter> meters = executors.stream().map(ExecutorMeter::new).toList();
    long quickestLook = Long.MAX_VALUE;
    for (int samples = 0; goesOn(samples, System.nanoTime() - start, length); samples++) {
      long before = System.nanoTime();
      ThreadInfo[] threads = ManagementFactory.getThreadMXBean().getThreadInfo(ids, MAX_FRAMES);
      quickestLook = Math.min(quickestLook, System.nanoTime() - before);
      for (int i = 0; i < threads.length; i++) {
        meters.get(i).look(threads[i]);
      }
      long gap = Math.max(MIN_GAP_NANOS, Math.min(MAX_GAP_NANOS, quickestLook * GAP_PER_LOOK));
      // Uneven, so that it does not keep step with the topology's own timers.
      TimeUnit.NANOSECONDS.sleep(ThreadLocalRandom.current().nextLong(gap / 2, gap * 3 / 2));
    }
    long nanos = System.nanoTime() - start;
    return new Observation(jvm.read(nanos), meters.stream().map(m -> m.read(nanos)).toList());
  }

  private static boolean goesOn(int samples, long nanos, Duration length) {
    return nanos < (samples < MIN_SAMPLES ? length.plus(MAX_OVERTIME) : length).toNanos();
  }
}
