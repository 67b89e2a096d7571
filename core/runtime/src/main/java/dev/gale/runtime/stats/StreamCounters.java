package dev.gale.runtime.stats;

import dev.gale.runtime.sync.Padded;

/**
 * One executor's exact counts for one stream, and sums of sampled latencies. Each field has one
 * writer at a time. The reporter reads them with no lock and may be a moment behind.
 */
public final class StreamCounters extends Padded {
  private static final double NANOS_PER_MILLI = 1e6;

  public long emitted;
  public long transferred;
  public long executed;
  public long acked;
  public long failed;

  /** Tracked tuples that a bolt had neither acked nor failed when {@code execute} returned. */
  public long held;

  long executeNanos;
  long executeSamples;

  /** Until the ack: a bolt's process latency, or a spout's complete latency. */
  long ackNanos;

  long ackSamples;

  public void sampleExecute(long nanos) {
    executeNanos += nanos;
    executeSamples++;
  }

  public void sampleAck(long nanos) {
    ackNanos += nanos;
    ackSamples++;
  }

  double executeMillis() {
    return executeNanos / NANOS_PER_MILLI / executeSamples;
  }

  double ackMillis() {
    return ackNanos / NANOS_PER_MILLI / ackSamples;
  }

  /** What was counted since {@code earlier}. */
  StreamCounters minus(StreamCounters earlier) {
    StreamCounters since = new StreamCounters();
    since.emitted = emitted - earlier.emitted;
    since.transferred = transferred - earlier.transferred;
    since.executed = executed - earlier.executed;
    since.acked = acked - earlier.acked;
    since.failed = failed - earlier.failed;
    since.held = held - earlier.held;
    since.executeNanos = executeNanos - earlier.executeNanos;
    since.executeSamples = executeSamples - earlier.executeSamples;
    since.ackNanos = ackNanos - earlier.ackNanos;
    since.ackSamples = ackSamples - earlier.ackSamples;
    return since;
  }
}
