package dev.gale.bench.report;

import dev.gale.bench.engine.Contender;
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
  static final String NONE = "-";
  private static final String HEADER =
      """
      | case | metric | %1$s | %1$s's settings | Gale | Gale / %1$s | goal | holds \
      | %1$s's cores | Gale's cores | %1$s's MiB | Gale's MiB |
      |---|---|--:|---|--:|--:|---|---|--:|--:|--:|--:|
      """;

  private Report() {}

  /** The table, followed by the trials that failed. */
  public static String table(Collection<Case> cases, Results results, int workers) {
    StringBuilder text = new StringBuilder(HEADER.formatted("Storm"));
    for (Case benchmarkCase : cases) {
      for (Comparison comparison : Comparison.of(benchmarkCase, workers)) {
        Optional<Figure> storm = results.storm(benchmarkCase, comparison.metric());
        text.append(line(row(benchmarkCase, comparison, storm, results)));
      }
    }
    new Summary(cases, results).sentences().forEach(line -> text.append("\n" + line + "\n"));
    return text + failures(results);
  }

  /** The same, with another build of Gale in Storm's place. */
  public static String againstOtherGale(Collection<Case> cases, Results results) {
    StringBuilder text = new StringBuilder(HEADER.formatted("Other"));
    for (Case benchmarkCase : cases) {
      for (Comparison comparison : Comparison.withOtherGale(benchmarkCase)) {
        Optional<Figure> other =
            results.figure(benchmarkCase, Contender.OTHER_GALE, comparison.metric());
        text.append(line(row(benchmarkCase, comparison, other, results)));
      }
    }
    return text + failures(results);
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

  static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String failures(Results results) {
    return results.failures().stream()
        .map(
            failure ->
                "\nFAILED: %s on %s: %s\n"
                    .formatted(failure.benchmarkCase(), failure.contender(), failure.reason()))
        .collect(Collectors.joining());
  }

  private static List<String> row(
      Case benchmarkCase, Comparison comparison, Optional<Figure> baseline, Results results) {
    Metric metric = comparison.metric();
    Optional<Figure> gale = results.gale(benchmarkCase, metric);
    Optional<Double> ratio =
        baseline.flatMap(base -> gale.map(figure -> figure.value() / base.value()));
    return List.of(
        benchmarkCase.toString(),
        metric.label(),
        baseline.map(figure -> metric.format(figure.value())).orElse(NONE),
        baseline.map(figure -> figure.contender().settingsName()).orElse(NONE),
        gale.map(figure -> metric.format(figure.value())).orElse(NONE),
        ratio.map(value -> twoPlaces(value) + "x").orElse(NONE),
        goal(comparison),
        results.failed(benchmarkCase) ? "FAILED" : verdict(comparison, ratio),
        baseline.map(figure -> twoPlaces(figure.cores())).orElse(NONE),
        gale.map(figure -> twoPlaces(figure.cores())).orElse(NONE),
        baseline.map(Report::memory).orElse(NONE),
        gale.map(Report::memory).orElse(NONE));
  }

  private static String memory(Figure figure) {
    return Long.toString(Math.round(figure.mebibytes()));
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
