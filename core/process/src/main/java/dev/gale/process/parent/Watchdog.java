package dev.gale.process.parent;

import dev.gale.bridge.WorkerSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Decides when a worker's JVM has to go: it has frozen, or is taking what its neighbours need. It
 * counts the seconds that it is told of, so a pause of the TaskManager is not held against the
 * worker. For one thread.
 */
final class Watchdog {
  private static final int SECONDS_BETWEEN_FILE_COUNTS = 5;
  private static final int GROWTH_STEP_MB = 16;

  /** The kernel picks a worker before a daemon, which all workers depend on. */
  private static final String OOM_SCORE = "500";

  private final WorkerSetup.Limits limits;
  private final Path root;
  private final Path process;
  private final boolean sharesMachine;
  private long seconds;
  private long silentSeconds;
  private long residentMb = Long.MAX_VALUE / 2;

  /** What it has taken since the machine ran short. */
  private long grownMb;

  /** {@code root} is that of the file system. Without a {@code /proc} only a freeze is noticed. */
  Watchdog(WorkerSetup.Limits limits, Path root, long pid, boolean sharesMachine) {
    this.limits = limits;
    this.root = root;
    this.sharesMachine = sharesMachine;
    process = root.resolve("proc/" + pid);
    try {
      Files.writeString(process.resolve("oom_score_adj"), OOM_SCORE);
    } catch (IOException notLinux) {
      // Or the score is higher already.
    }
  }

  void heardFromWorker() {
    silentSeconds = 0;
  }

  long silentSeconds() {
    return silentSeconds;
  }

  /** Call after each second without a message. Returns why the JVM has to go, if it has to. */
  Optional<String> afterSilentSecond() {
    return ++silentSeconds > limits.silence().toSeconds()
        ? Optional.of(
            "it has not answered for %d s. It may be frozen, or collecting garbage all the time. topology.worker.timeout.secs allows it longer"
                .formatted(limits.silence().toSeconds()))
        : inspect();
  }

  /** Call once a second. Returns why the JVM has to go, if it has to. */
  Optional<String> inspect() {
    try {
      KernelFigures status = KernelFigures.read(process.resolve("status"));
      long threads = status.get("Threads");
      if (threads > limits.threads()) {
        return leak(threads + " threads", "gale.worker.max.threads", limits.threads());
      }
      // The table's size is never less than the count, and costs nothing to read.
      if (seconds++ % SECONDS_BETWEEN_FILE_COUNTS == 0
          || status.get("FDSize") > limits.openFiles()) {
        Optional<String> files = inspectFiles();
        if (files.isPresent()) {
          return files;
        }
      }
      return sharesMachine ? inspectMemory(status.get("VmRSS") >> 10) : Optional.empty();
    } catch (IOException endedOrNotLinux) {
      return Optional.empty();
    }
  }

  private Optional<String> inspectFiles() throws IOException {
    String[] open = process.resolve("fd").toFile().list();
    int count = open == null ? 0 : open.length;
    if (count > limits.openFiles()) {
      return leak(
          count + " open files and sockets", "gale.worker.max.open.files", limits.openFiles());
    }
    long systemLimit = KernelFigures.read(process.resolve("limits")).get("Max open files");
    return count > systemLimit - systemLimit / 50
        ? leak(count + " open files and sockets", "the system's limit (ulimit -n)", systemLimit)
        : Optional.empty();
  }

  private static Optional<String> leak(String what, String limit, long value) {
    return Optional.of(
        "it has %s, which looks like a leak. %s is %d".formatted(what, limit, value));
  }

  /** Only a worker that keeps growing pays for a full machine, and not one that grows a little. */
  private Optional<String> inspectMemory(long nowMb) {
    long stepMb = nowMb - residentMb;
    if (stepMb < GROWTH_STEP_MB) {
      grownMb = Math.max(0, grownMb + Math.min(0, stepMb));
      residentMb = Math.min(residentMb, nowMb);
      return Optional.empty();
    }
    residentMb = nowMb;
    Optional<MachineMemory> scarce = MachineMemory.read(root).filter(MachineMemory::isNearlyUsedUp);
    grownMb = scarce.isPresent() ? grownMb + stepMb : 0;
    return scarce
        .filter(memory -> grownMb >= memory.allowedGrowthMb())
        .map(memory -> "it has grown to %d MB, and %s".formatted(nowMb, memory));
  }
}
