package dev.gale.bench.report;

import dev.gale.bench.report.Results.Failure;
import dev.gale.bench.report.Results.Figure;
import dev.gale.bench.topology.Case;
import dev.gale.bench.trial.Measurement;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Puts results into words and Markdown. */
public final class Report {
  private static final String NONE = "-";
  private static final String HEADER =
      """
      | case | metric | Storm | Storm's settings | Gale | Gale / Storm | goal | holds \
      | Storm's cores | Gale's cores | Storm's MiB | Gale's MiB |
      |---|---|--:|---|--:|--:|---|---|--:|--:|--:|--:|
      """;

  private Report() {}

  /** The table, followed by the trials that failed. */
  public static String table(Collection<Case> cases, Results results, int workers) {
    StringBuilder text = new StringBuilder(HEADER);
    for (Case benchmarkCase : cases) {
      for (Comparison comparison : Comparison.of(benchmarkCase, workers)) {
        List<String> cells = row(benchmarkCase, comparison, results);
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
      }
    }
    new Summary(cases, results).sentences().forEach(line -> text.append("\n" + line + "\n"));
    for (Failure failure : results.failures()) {
      text.append("\nFAILED: " + failure.benchmarkCase() + " on " + failure.contender());
      text.append(": " + failure.reason() + "\n");
    }
    return text.toString();
  }

  /** A table of Gale's throughput without and with {@code subject}. */
  public static String pairs(
      Collection<Case> cases, String subject, Results without, Results with) {
    Metric metric = Metric.THROUGHPUT;
    StringBuilder text =
        new StringBuilder(
            "| case | metric | without %s | with %s | with / without |\n"
                .formatted(subject, subject));
    text.append("|---|---|--:|--:|--:|\n");
    for (Case benchmarkCase : cases) {
      double before = without.gale(benchmarkCase, metric).orElseThrow().value();
      double after = with.gale(benchmarkCase, metric).orElseThrow().value();
      text.append(
          "| %s | %s | %s | %s | %sx |\n"
              .formatted(
                  benchmarkCase,
                  metric.label(),
                  metric.format(before),
                  metric.format(after),
                  twoPlaces(after / before)));
    }
    return text.toString();
  }

  /** One trial's figures on one line. */
  public static String summary(Case benchmarkCase, Measurement measurement) {
    return Comparison.of(benchmarkCase, 1).stream()
            .map(Comparison::metric)
            .filter(metric -> metric != Metric.CORES)
            .map(metric -> metric.format(metric.of(measurement)) + " " + metric.label() + ", ")
            .collect(Collectors.joining())
        + twoPlaces(measurement.cores())
        + " cores";
  }

  private static List<String> row(Case benchmarkCase, Comparison comparison, Results results) {
    Metric metric = comparison.metric();
    Optional<Figure> storm = results.storm(benchmarkCase, metric);
    Optional<Figure> gale = results.gale(benchmarkCase, metric);
    Optional<Double> ratio =
        storm.flatMap(baseline -> gale.map(figure -> figure.value() / baseline.value()));
    return List.of(
        benchmarkCase.toString(),
        metric.label(),
        storm.map(figure -> metric.format(figure.value())).orElse(NONE),
        storm.map(figure -> figure.contender().settingsName()).orElse(NONE),
        gale.map(figure -> metric.format(figure.value())).orElse(NONE),
        ratio.map(value -> twoPlaces(value) + "x").orElse(NONE),
        goal(comparison),
        results.failed(benchmarkCase) ? "FAILED" : verdict(comparison, ratio),
        storm.map(figure -> twoPlaces(figure.cores())).orElse(NONE),
        gale.map(figure -> twoPlaces(figure.cores())).orElse(NONE),
        storm.map(Report::memory).orElse(NONE),
        gale.map(Report::memory).orElse(NONE));
  }

  private static String memory(Figure figure) {
    return Long.toString(Math.round(figure.liveMebibytes()));
  }

  private static String goal(Comparison comparison) {
    if (comparison.goal().isEmpty()) {
      return NONE;
    }
    BigDecimal bound = BigDecimal.valueOf(comparison.goal().getAsDouble()).stripTrailingZeros();
    String side = comparison.metric().higherIsBetter() ? "at least " : "at most ";
    return side + bound.toPlainString() + "x";
  }

  private static String verdict(Comparison comparison, Optional<Double> ratio) {
    if (comparison.goal().isEmpty() || ratio.isEmpty()) {
      return NONE;
    }
    return comparison.holds(ratio.get()) ? "yes" : "no";
  }

  static String twoPlaces(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
