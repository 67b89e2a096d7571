package dev.gale.bench.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.Total;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class MeasurementTest {
  @Test
  void sumsProcessesEachOverItsOwnWindow() {
    Reading start = reading(process(1, 10, 7, sink(500)), process(2, 90, 1, words(5, 5)));
    Reading end = reading(process(2, 94, 3, words(105, 305)), process(1, 12, 10, sink(2500)));

    Measurement measurement = Measurement.between(start, end);

    assertThat(measurement.tuplesPerSecond()).isEqualTo(1000 + 100);
    assertThat(measurement.cores()).isEqualTo(1.5 + 0.5);
  }

  @Test
  void takesPercentilesOverAllSinksAndLeavesOutTheWarmUp() {
    Reading start = reading(process(1, 0, 0, sink(3, 9000, 9000, 9000), sink(0)));
    TaskReport fast = sink(83, LongStream.rangeClosed(1, 80).toArray());
    TaskReport slow = sink(20, LongStream.rangeClosed(81, 100).toArray());

    Measurement measurement = Measurement.between(start, reading(process(1, 1, 0, fast, slow)));

    assertThat(measurement.p50Millis()).isCloseTo(50, withinPercentage(0.2));
    assertThat(measurement.p99Millis()).isCloseTo(99, withinPercentage(0.2));
  }

  @Test
  void refusesAWindowInWhichNothingArrived() {
    Reading start = reading(process(1, 0, 0, sink(8)));
    Reading end = reading(process(1, 5, 1, sink(8)));
    assertThatThrownBy(() -> Measurement.between(start, end))
        .hasMessage("no tuple reached a sink during the window");
  }

  @Test
  void aFleetsTopologyCountsAcksInTheWindowAndFailsFromItsStart() {
    Reading start = reading(process(1, 10, 0, spout(100, 2)));
    Reading end = reading(process(1, 14, 0, spout(300, 3)));

    Traffic traffic = Traffic.between(start, end, false);

    assertThat(traffic.ackedPerSecond()).isEqualTo(50);
    assertThat(traffic.failed()).isEqualTo(3);
  }

  private static TaskReport spout(long acked, long failed) {
    return new TaskReport.Source(Total.NONE, new Total(acked, 0), failed, false);
  }

  private static Reading reading(Snapshot... processes) {
    return new Reading(List.of(processes));
  }

  private static Snapshot process(long pid, long second, long cpuSeconds, TaskReport... tasks) {
    return new Snapshot(
        pid,
        TimeUnit.SECONDS.toNanos(second),
        TimeUnit.SECONDS.toNanos(cpuSeconds),
        0,
        List.of(tasks));
  }

  private static TaskReport sink(long tuples, long... latencyMillis) {
    Histogram latencies = new Histogram(3);
    LongStream.of(latencyMillis)
        .map(TimeUnit.MILLISECONDS::toNanos)
        .forEach(latencies::recordValue);
    return new TaskReport.Numbers(new Total(tuples, 0), latencies);
  }

  private static TaskReport words(long first, long second) {
    return new TaskReport.Words(Map.of("first", first, "second", second));
  }
}
