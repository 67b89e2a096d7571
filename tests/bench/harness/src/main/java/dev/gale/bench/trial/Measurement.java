package dev.gale.bench.trial;

import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.process.BenchmarkException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/** One window's figures. The latencies are zero in a case that does not time its tuples. */
public record Measurement(
    double tuplesPerSecond,
    double cores,
    double p50Millis,
    double p99Millis,
    double mebibytes,
    double startUpSeconds) {
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double NANOS_PER_MILLI = 1e6;

  public Measurement(double tuplesPerSecond, double cores, double p50Millis, double p99Millis) {
    this(tuplesPerSecond, cores, p50Millis, p99Millis, 0, 0);
  }

  /** With what the engine used, and the time from the command to the first tuple. */
  Measurement with(double usedCores, double usedMebibytes, Duration startUp) {
    return new Measurement(
        tuplesPerSecond,
        usedCores,
        p50Millis,
        p99Millis,
        usedMebibytes,
        startUp.toNanos() / NANOS_PER_SECOND);
  }

  /** The two readings must be consecutive, since each one resets the latencies. */
  static Measurement between(Reading start, Reading end) {
    double tuplesPerSecond = 0;
    double cores = 0;
    // Processes answer at slightly different moments, so each is divided by its own window.
    for (Snapshot last : end.processes()) {
      Snapshot first = start.process(last.pid());
      double nanos = (double) (last.nanoTime() - first.nanoTime());
      long tuples = Reading.tuplesAtSinks(last) - Reading.tuplesAtSinks(first);
      tuplesPerSecond += tuples * NANOS_PER_SECOND / nanos;
      cores += (last.cpuNanos() - first.cpuNanos()) / nanos;
    }
    if (tuplesPerSecond == 0) {
      throw new BenchmarkException("no tuple reached a sink during the window");
    }
    Histogram latencies = end.latenciesAtSinks();
    return new Measurement(
        tuplesPerSecond,
        cores,
        latencies.getValueAtPercentile(50) / NANOS_PER_MILLI,
        latencies.getValueAtPercentile(99) / NANOS_PER_MILLI);
  }
}
