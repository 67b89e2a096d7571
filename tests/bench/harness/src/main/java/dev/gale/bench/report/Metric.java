package dev.gale.bench.report;

import dev.gale.bench.trial.Measurement;
import java.util.Locale;

/** A figure by which engines are compared. */
enum Metric {
  THROUGHPUT("tuples/s"),
  P50("p50 ms"),
  P99("p99 ms"),
  CORES("cores"),
  START_UP("s to first tuple");

  private final String label;

  Metric(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }

  boolean higherIsBetter() {
    return this == THROUGHPUT;
  }

  double of(Measurement measurement) {
    return switch (this) {
      case THROUGHPUT -> measurement.tuplesPerSecond();
      case P50 -> measurement.p50Millis();
      case P99 -> measurement.p99Millis();
      case CORES -> measurement.cores();
      case START_UP -> measurement.startUpSeconds();
    };
  }

  String format(double value) {
    return String.format(Locale.ROOT, this == THROUGHPUT ? "%,.0f" : "%,.2f", value);
  }
}
