package dev.gale.runtime.sampling;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Measures how busy the machine's cores are, from its own creation on. Java's figure covers only
 * the time since any thread last asked, so two workers of one process would spoil each other's. It
 * serves where Linux's counts are missing.
 */
final class MachineMeter {
  private record Ticks(long all, long idle) {}

  private final @Nullable Ticks before = ticks();

  MachineMeter() {
    javasFigure();
  }

  /** From 0 to 1, or negative if unknown. */
  double load() {
    Ticks now = ticks();
    return before == null || now == null || now.all <= before.all
        ? javasFigure()
        : 1 - (double) (now.idle - before.idle) / (now.all - before.all);
  }

  private static double javasFigure() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getCpuLoad();
  }

  private static @Nullable Ticks ticks() {
    try {
      // cpu user nice system idle iowait irq softirq steal
      String total = Files.readAllLines(Path.of("/proc/stat")).get(0);
      long[] counts =
          Arrays.stream(total.split(" +", -1))
              .skip(1)
              .limit(8)
              .mapToLong(Long::parseLong)
              .toArray();
      return new Ticks(Arrays.stream(counts).sum(), counts[3] + counts[4]);
    } catch (IOException notLinux) {
      return null;
    }
  }
}
