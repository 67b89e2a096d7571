package dev.gale.process.parent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The memory that workers can still take: the machine's, or less where a control group limits it.
 * Page cache counts as available.
 */
record MachineMemory(long totalMb, long availableMb) {
  /** A JVM that has loaded Storm's classes and has a small heap. */
  private static final int NEW_WORKER_MB = 150;

  /** Empty on a system that has no {@code /proc}. {@code root} is that of the file system. */
  static Optional<MachineMemory> read(Path root) {
    try {
      KernelFigures machine = KernelFigures.read(root.resolve("proc/meminfo"));
      MachineMemory least =
          new MachineMemory(machine.get("MemTotal") >> 10, machine.get("MemAvailable") >> 10);
      for (String line : Files.readAllLines(root.resolve("proc/self/cgroup"))) {
        String[] idControllersPath = line.split(":", 3);
        least =
            least.within(root.resolve("sys/fs/cgroup"), idControllersPath[1], idControllersPath[2]);
      }
      return Optional.of(least);
    } catch (IOException noProc) {
      return Optional.empty();
    }
  }

  /** A limit may be set on the group or on any above it. */
  private MachineMemory within(Path mounts, String controllers, String group) {
    boolean isVersion2 = controllers.isEmpty();
    if (!isVersion2 && !controllers.equals("memory")) {
      return this;
    }
    Path mount = mounts.resolve(controllers);
    return Stream.iterate(
            mount.resolve(group.substring(1)),
            folder -> folder != null && folder.startsWith(mount),
            Path::getParent)
        .flatMap(folder -> ofGroup(folder, isVersion2).stream())
        .reduce(this, (a, b) -> a.availableMb <= b.availableMb ? a : b);
  }

  private static Optional<MachineMemory> ofGroup(Path folder, boolean isVersion2) {
    try {
      long limit = numberIn(folder.resolve(isVersion2 ? "memory.max" : "memory.limit_in_bytes"));
      long used = numberIn(folder.resolve(isVersion2 ? "memory.current" : "memory.usage_in_bytes"));
      KernelFigures stat = KernelFigures.read(folder.resolve("memory.stat"));
      String prefix = isVersion2 ? "" : "total_";
      long cache = stat.get(prefix + "active_file") + stat.get(prefix + "inactive_file");
      return Optional.of(new MachineMemory(limit >> 20, ((limit - used) >> 20) + (cache >> 20)));
    } catch (IOException | NumberFormatException noLimit) {
      return Optional.empty();
    }
  }

  private static long numberIn(Path file) throws IOException {
    return Long.parseLong(Files.readString(file).strip());
  }

  /** What is kept free, so that the workers that run can grow. */
  private long reserveMb() {
    return Math.min(2048, Math.max(128, totalMb / 20));
  }

  /** Why no worker may start now, if none may. */
  Optional<String> refusal() {
    return availableMb >= NEW_WORKER_MB + reserveMb()
        ? Optional.empty()
        : Optional.of(
            "%s. A new worker needs %d MB, and %d MB are kept free for those that run. Kill a topology, or add memory or a machine."
                .formatted(this, NEW_WORKER_MB, reserveMb()));
  }

  /** Less what workers that have only just started are about to take. */
  MachineMemory afterStarting(int workers) {
    return new MachineMemory(totalMb, Math.max(0, availableMb - (long) workers * NEW_WORKER_MB));
  }

  /** How much one worker may still take once memory is nearly used up. */
  long allowedGrowthMb() {
    return reserveMb() / 8;
  }

  /** Whether the kernel will soon pick a process to kill. */
  boolean isNearlyUsedUp() {
    return availableMb < reserveMb() / 2;
  }

  @Override
  public String toString() {
    return "only %d of the machine's %d MB of memory are available".formatted(availableMb, totalMb);
  }
}
