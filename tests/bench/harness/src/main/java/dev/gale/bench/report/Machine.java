package dev.gale.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The hardware and Java on which the figures were measured. */
public final class Machine {
  private static final Path CPU_INFO = Path.of("/proc/cpuinfo");
  private static final double BYTES_PER_GIB = 1 << 30;

  private Machine() {}

  public static String describe() throws IOException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        "%d %s cores%s, %.0f GiB, %s; %s %s",
        system.getAvailableProcessors(),
        system.getArch(),
        cpuModel().map(model -> " (" + model + ")").orElse(""),
        system.getTotalMemorySize() / BYTES_PER_GIB,
        system.getName(),
        System.getProperty("java.vm.name"),
        Runtime.version());
  }

  /** Only Linux tells, and not on every architecture. */
  private static Optional<String> cpuModel() throws IOException {
    if (!Files.isReadable(CPU_INFO)) {
      return Optional.empty();
    }
    return Files.readAllLines(CPU_INFO).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}
