package dev.gale.bench.report;

import static dev.gale.bench.engine.Contender.GALE;
import static dev.gale.bench.engine.Contender.STORM_DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bench.trial.FleetMeasurement;
import dev.gale.bench.trial.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class FleetReportTest {
  private static final Traffic STEADY = traffic(false, 50, 0, 6);

  private final FleetReport report = new FleetReport();

  @Test
  void pricesAFurtherWorkerFromTheSameEnginesSmallestFleet() {
    report.add(STORM_DEFAULT, fleet(Map.of("nimbus", 400.0, "workers", 200.0), STEADY));
    report.add(GALE, fleet(Map.of("server", 300.0, "workers", 100.0), STEADY));
    report.add(GALE, fleet(Map.of("server", 320.0, "workers", 240.0), STEADY, STEADY, STEADY));

    assertThat(report.table().lines())
        .contains(
            "| topologies | 1 on storm-default | 1 on gale | 3 on gale |",
            "| MiB | 600 | 400 | 560 |",
            "| MiB, nimbus | 400 | - | - |",
            "| MiB, workers | 200 | 100 | 240 |",
            "| MiB for each further worker | - | - | 80 |");
    assertThat(report.allRight()).isTrue();
  }

  @Test
  void keepsUpOnlyIfEveryTopologyDoesAndNothingFails() {
    report.add(GALE, fleet(Map.of(), STEADY, traffic(true, 49, 0, 20)));
    report.add(GALE, fleet(Map.of(), traffic(false, 60, 0, 6), traffic(true, 40, 0, 20)));
    report.add(GALE, fleet(Map.of(), traffic(false, 50, 1, 6)));

    assertThat(report.table().lines())
        .contains(
            "| tuples/s offered | 100 | 100 | 50 |",
            "| tuples/s acked | 99 | 100 | 50 |",
            "| keeps up | yes | no | no |",
            "| p99 ms, complete, polling | 6.0 | 6.0 | 6.0 |",
            "| p99 ms, complete, Kafka | 20.0 | 20.0 | - |");
  }

  @Test
  void wrongOutputFailsTheRunButKeepsItsFigures() {
    report.add(
        GALE,
        new FleetMeasurement(
            50,
            Duration.ZERO,
            Map.of("workers", 0.25),
            Map.of(),
            List.of(STEADY),
            List.of("fleet-1: 3 tuples failed")));

    assertThat(report.table().lines())
        .contains(
            "| cores | 0.250 |",
            "| output | FAILED |",
            "FAILED: 1 on gale: wrong output in 1, such as fleet-1: 3 tuples failed");
    assertThat(report.allRight()).isFalse();
  }

  private static FleetMeasurement fleet(Map<String, Double> mebibytes, Traffic... topologies) {
    return new FleetMeasurement(
        50, Duration.ZERO, Map.of(), mebibytes, List.of(topologies), List.of());
  }

  private static Traffic traffic(boolean readsKafka, double acked, long failed, long millis) {
    Histogram complete = new Histogram(3);
    complete.recordValue(Duration.ofMillis(millis).toNanos());
    return new Traffic(readsKafka, acked, failed, complete, new Histogram(3));
  }
}
