package dev.gale.bench.study;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Engine;
import dev.gale.bench.engine.GaleCluster;
import dev.gale.bench.engine.GaleEngine;
import dev.gale.bench.report.Report;
import dev.gale.bench.report.Results;
import dev.gale.bench.topology.Case;
import dev.gale.bench.trial.Measurement;
import dev.gale.bench.trial.Trial;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Compares Gale with itself, with and without one feature. */
public record Study(
    Checkout checkout, Trial trial, List<String> javaOptions, PrintWriter progress) {

  /** The feature. */
  public enum Subject {
    /** What {@code gale tune} makes of a topology, with leave to add tasks to every bolt. */
    ADVICE(EnumSet.of(Case.BLOCKING_BOLTS)),
    /** What workers count and time whether or not anyone looks. It shows in the fastest cases. */
    STATISTICS(EnumSet.of(Case.RELAY_ACKED, Case.RELAY_UNACKED, Case.WORD_COUNT_ACKED));

    @SuppressWarnings("ImmutableEnumChecker") // Never changed.
    private final Set<Case> usualCases;

    Subject(Set<Case> usualCases) {
      this.usualCases = usualCases;
    }

    public Set<Case> usualCases() {
      return EnumSet.copyOf(usualCases);
    }
  }

  /** Returns a Markdown table. The two kinds of run alternate, so that a drift hits both. */
  public String run(Subject subject, Set<Case> cases, int repeats)
      throws IOException, InterruptedException {
    FileUtils.deleteDirectory(checkout.scratch().toFile());
    Results without = new Results();
    Results with = new Results();
    for (int repeat = 1; repeat <= repeats; repeat++) {
      Path directory = checkout.scratch().resolve("repeat-" + repeat);
      for (Case benchmarkCase : cases) {
        Engine first;
        Engine second;
        if (subject == Subject.ADVICE) {
          // A topology in 'gale local' is out of the reach of other commands.
          GaleCluster cluster = new GaleCluster(checkout, javaOptions, trial.workers());
          first = cluster;
          second = new Tuned(cluster, benchmarkCase);
        } else {
          first = WithoutStatistics.start(checkout, javaOptions, trial.timeLimit(), directory);
          second = GaleEngine.start(checkout, javaOptions, trial.timeLimit(), directory);
        }
        measure(benchmarkCase, first, directory.resolve(benchmarkCase + "-without"), without);
        measure(benchmarkCase, second, directory.resolve(benchmarkCase + "-with"), with);
      }
    }
    return Report.pairs(cases, subject == Subject.ADVICE ? "tuning" : "statistics", without, with);
  }

  private void measure(Case benchmarkCase, Engine engine, Path directory, Results results)
      throws IOException, InterruptedException {
    try (engine) {
      Measurement measurement =
          trial.run(checkout, benchmarkCase, engine, Contender.GALE, directory);
      results.add(benchmarkCase, Contender.GALE, measurement);
      progress.println(directory.getFileName() + ": " + Report.summary(benchmarkCase, measurement));
    }
  }
}
