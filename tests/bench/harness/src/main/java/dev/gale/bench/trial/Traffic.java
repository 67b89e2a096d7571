package dev.gale.bench.trial;

import dev.gale.bench.probe.Snapshot;
import org.HdrHistogram.Histogram;

/**
 * What one topology of a fleet did during the window. Latencies are in nanoseconds.
 *
 * @param failed since the topology started
 * @param complete from each emit to its ack
 * @param dueToSink from when each tuple was due to its arrival, and empty behind Kafka
 */
public record Traffic(
    boolean readsKafka,
    double ackedPerSecond,
    long failed,
    Histogram complete,
    Histogram dueToSink) {
  private static final double NANOS_PER_SECOND = 1e9;

  /** The two readings must be consecutive, since each one resets the latencies. */
  static Traffic between(Reading start, Reading end, boolean readsKafka) {
    Snapshot last = end.processes().get(0);
    long nanos = last.nanoTime() - start.process(last.pid()).nanoTime();
    return new Traffic(
        readsKafka,
        (end.acked() - start.acked()) * NANOS_PER_SECOND / nanos,
        end.failed(),
        end.completeLatencies(),
        end.latenciesAtSinks());
  }
}
