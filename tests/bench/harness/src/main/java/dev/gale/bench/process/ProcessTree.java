package dev.gale.bench.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * What a cluster's daemons and all their descendants use, by kind of process, as Linux's /proc has
 * it.
 *
 * @param daemons the kind of each, by process id
 * @param workers the processes that run tasks. A daemon that does so counts as that daemon.
 */
public record ProcessTree(Map<Long, String> daemons, Set<Long> workers) {
  public static final String WORKERS = "workers";

  /** Such as Storm's log writers, and the scripts of shell bolts. */
  public static final String BESIDE_WORKERS = "beside workers";

  private static final double TICKS_PER_SECOND = 100;
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double KIB_PER_MIB = 1024;

  /** The seconds of CPU that each kind has used up to a moment. */
  record CpuTime(long nanoTime, Map<String, Double> seconds) {
    Map<String, Double> coresSince(CpuTime start) {
      double window = (nanoTime - start.nanoTime) / NANOS_PER_SECOND;
      Map<String, Double> cores = new TreeMap<>();
      seconds.forEach((kind, used) -> cores.put(kind, used / window));
      start.seconds.forEach((kind, used) -> cores.merge(kind, -used / window, Double::sum));
      return cores;
    }
  }

  public static double total(Map<String, Double> byKind) {
    return byKind.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Sleeps through the window. */
  public Map<String, Double> coresDuring(Duration window) throws IOException, InterruptedException {
    CpuTime start = cpuTime();
    Thread.sleep(window.toMillis());
    return cpuTime().coresSince(start);
  }

  /** A child that has ended counts with its parent, so that short-lived ones are not missed. */
  private CpuTime cpuTime() throws IOException {
    Map<String, Double> seconds = sumByKind("stat", ProcessTree::cpuSeconds);
    return new CpuTime(System.nanoTime(), seconds);
  }

  /** The proportional set size, in which processes that share a page each count their part. */
  public Map<String, Double> mebibytes() throws IOException {
    return sumByKind("smaps_rollup", ProcessTree::pssMebibytes);
  }

  static double cpuSeconds(String stat) {
    // The command's name comes before these, in brackets, and may hold anything.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    long ticks = 0;
    for (int field = 11; field <= 14; field++) { // utime, stime, cutime and cstime
      ticks += Long.parseLong(fields[field]);
    }
    return ticks / TICKS_PER_SECOND;
  }

  static double pssMebibytes(String rollup) {
    return rollup
            .lines()
            .filter(line -> line.startsWith("Pss:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        / KIB_PER_MIB;
  }

  private Map<String, Double> sumByKind(String file, ToDoubleFunction<String> figure)
      throws IOException {
    Map<String, Double> sums = new TreeMap<>();
    for (ProcessHandle process : processes()) {
      long pid = process.pid();
      String kind = daemons.getOrDefault(pid, workers.contains(pid) ? WORKERS : BESIDE_WORKERS);
      try {
        String text =
            Files.readString(
                Path.of("/proc", Long.toString(pid), file), StandardCharsets.ISO_8859_1);
        sums.merge(kind, figure.applyAsDouble(text), Double::sum);
      } catch (IOException e) {
        if (!kind.equals(BESIDE_WORKERS)) { // Those may come and go.
          throw new IOException("Cannot read /proc/" + pid + "/" + file + " for " + kind, e);
        }
      }
    }
    return sums;
  }

  private Collection<ProcessHandle> processes() {
    Map<Long, ProcessHandle> found = new HashMap<>();
    daemons.forEach(
        (pid, kind) -> {
          ProcessHandle daemon =
              ProcessHandle.of(pid)
                  .orElseThrow(() -> new BenchmarkException(kind + " " + pid + " exited"));
          found.put(pid, daemon);
          daemon.descendants().forEach(descendant -> found.put(descendant.pid(), descendant));
        });
    for (long pid : workers) {
      if (!found.containsKey(pid)) {
        throw new BenchmarkException("worker " + pid + " is not among the cluster's processes");
      }
    }
    return found.values();
  }
}
