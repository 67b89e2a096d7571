package dev.gale.runtime.sampling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.control.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures this process's CPU and memory. For one thread. */
public final class UsageMeter {
  /** Over less, the kernel's ticks would make the rate of a quiet worker jump. */
  private static final long LEAST_SPAN_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  private record Reading(long nanos, long cpuNanos) {
    static Reading now() {
      return new Reading(System.nanoTime(), JvmMeter.cpuNanos());
    }
  }

  private Reading earlier = Reading.now();
  private Reading latest = earlier;

  public Usage read() {
    Reading now = Reading.now();
    if (now.nanos - latest.nanos >= LEAST_SPAN_NANOS) {
      earlier = latest;
      latest = now;
    }
    Runtime jvm = Runtime.getRuntime();
    long heap = jvm.totalMemory();
    long resident = residentBytes(heap);
    return new Usage(
        ProcessHandle.current().pid(),
        TimeUnit.NANOSECONDS.toMillis(now.cpuNanos),
        (double) (now.cpuNanos - earlier.cpuNanos)
            / Math.max(TimeUnit.SECONDS.toNanos(1), now.nanos - earlier.nanos),
        resident,
        Math.min(heap, resident),
        heap - jvm.freeMemory(),
        jvm.maxMemory());
  }

  private static long residentBytes(long otherwise) {
    try {
      Matcher line = RESIDENT.matcher(Files.readString(Path.of("/proc/self/status"), ISO_8859_1));
      return line.find() ? Long.parseLong(line.group(1)) << 10 : otherwise;
    } catch (IOException notLinux) {
      return otherwise;
    }
  }
}
