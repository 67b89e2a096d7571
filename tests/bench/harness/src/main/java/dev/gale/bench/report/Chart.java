package dev.gale.bench.report;

import dev.gale.bench.process.BenchmarkException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws the throughput ratios of a table of results as bars on a logarithmic scale, in SVG. */
public final class Chart {
  /** A row as the benchmark prints it, or as the manual has it, with only the two throughputs. */
  private static final Pattern ROW =
      Pattern.compile(
          "\\| ([a-z0-9-]+) (?:\\| tuples/s (?:\\|[^|]+){3}|(?:\\| [0-9,]+ ){2})\\| ([0-9.]+)x \\|.*");

  private static final List<Double> TICKS = List.of(0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0);
  private static final int LEFT = 180;
  private static final int WIDTH = 500;
  private static final int TOP = 50;
  private static final int ROW_HEIGHT = 18;

  private record Bar(String name, double ratio) {}

  private Chart() {}

  /** Reads the tables with such ratios, up to the first heading after them. */
  public static String of(String markdown) {
    List<Bar> bars =
        markdown
            .lines()
            .dropWhile(ROW.asMatchPredicate().negate())
            .takeWhile(line -> !line.startsWith("#"))
            .filter(line -> !line.contains("| FAILED |"))
            .map(ROW::matcher)
            .filter(Matcher::matches)
            .map(row -> new Bar(row.group(1), Double.parseDouble(row.group(2))))
            .sorted(Comparator.comparingDouble(Bar::ratio).reversed())
            .toList();
    if (bars.isEmpty()) {
      throw new BenchmarkException("there is no table with throughputs of both engines to draw");
    }
    int bottom = TOP + ROW_HEIGHT * bars.size();
    List<String> svg = new ArrayList<>();
    svg.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='12'>"
            .formatted(LEFT + WIDTH + 70, bottom + 10));
    svg.add("<rect width='100%' height='100%' fill='white'/>");
    svg.add(
        "<text x='%s' y='18' font-weight='bold'>Gale's throughput over Storm's, one worker</text>"
            .formatted(LEFT));
    for (double tick : TICKS) {
      svg.add(
          "<path d='M%s %sV%s' stroke='%s'/>"
              .formatted(x(tick), TOP - 4, bottom, tick == 1 ? "black" : "#ddd"));
      svg.add(
          "<text x='%s' y='%s' text-anchor='middle'>%sx</text>"
              .formatted(
                  x(tick),
                  TOP - 10,
                  BigDecimal.valueOf(tick).stripTrailingZeros().toPlainString()));
    }
    int y = TOP;
    for (Bar bar : bars) {
      long end = x(bar.ratio());
      svg.add(
          "<text x='%s' y='%s' text-anchor='end'>%s</text>"
              .formatted(LEFT - 8, y + 11, bar.name()));
      svg.add(
          "<path d='M%s %sH%sv13H%sz' fill='%s'/>"
              .formatted(x(1), y, end, x(1), bar.ratio() < 1 ? "#c2571a" : "#2f6fb3"));
      svg.add(
          "<text x='%s' y='%s'>%sx</text>"
              .formatted(Math.max(end, x(1)) + 5, y + 11, Report.twoPlaces(bar.ratio())));
      y += ROW_HEIGHT;
    }
    return String.join("\n", svg) + "\n</svg>\n";
  }

  /** A ratio beyond the scale stops at its end. */
  private static long x(double ratio) {
    double part =
        Math.log(ratio / TICKS.get(0)) / Math.log(TICKS.get(TICKS.size() - 1) / TICKS.get(0));
    return LEFT + Math.round(WIDTH * Math.max(0, Math.min(1, part)));
  }
}
