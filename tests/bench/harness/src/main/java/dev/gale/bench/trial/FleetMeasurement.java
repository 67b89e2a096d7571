package dev.gale.bench.trial;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * What a fleet did and cost.
 *
 * @param rate the tuples a second offered to each topology
 * @param startUp from the command that submits until every topology has had an ack
 * @param cores by kind of process
 * @param mebibytes by kind of process
 * @param problems what is wrong with the output, for each topology that has something wrong
 */
public record FleetMeasurement(
    int rate,
    Duration startUp,
    Map<String, Double> cores,
    Map<String, Double> mebibytes,
    List<Traffic> topologies,
    List<String> problems) {
  /** Leaves room for the tuples that are under way at either end of the window. */
  private static final double SHARE_THAT_KEEPS_UP = 0.95;

  private static final double NANOS_PER_MILLI = 1e6;

  public double offeredPerSecond() {
    return (double) rate * topologies.size();
  }

  public double ackedPerSecond() {
    return topologies.stream().mapToDouble(Traffic::ackedPerSecond).sum();
  }

  public double slowestAckedPerSecond() {
    return topologies.stream().mapToDouble(Traffic::ackedPerSecond).min().orElseThrow();
  }

  public long failed() {
    return topologies.stream().mapToLong(Traffic::failed).sum();
  }

  public boolean keepsUp() {
    return failed() == 0 && slowestAckedPerSecond() >= SHARE_THAT_KEEPS_UP * rate;
  }

  /** Of the topologies that read Kafka, or of the others. Empty if they had no ack. */
  public OptionalDouble completeP99Millis(boolean readsKafka) {
    return p99Millis(
        topologies.stream().filter(each -> each.readsKafka() == readsKafka).map(Traffic::complete));
  }

  public OptionalDouble dueToSinkP99Millis() {
    return p99Millis(topologies.stream().map(Traffic::dueToSink));
  }

  private static OptionalDouble p99Millis(Stream<Histogram> parts) {
    Histogram all = Reading.merged(parts);
    return all.getTotalCount() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(all.getValueAtPercentile(99) / NANOS_PER_MILLI);
  }
}
