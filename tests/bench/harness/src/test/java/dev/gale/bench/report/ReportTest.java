package dev.gale.bench.report;

import static dev.gale.bench.engine.Contender.GALE;
import static dev.gale.bench.engine.Contender.STORM_DEFAULT;
import static dev.gale.bench.engine.Contender.STORM_TUNED;
import static dev.gale.bench.topology.Case.BLOCKING_BOLTS;
import static dev.gale.bench.topology.Case.BURSTS;
import static dev.gale.bench.topology.Case.RELAY_ACKED;
import static dev.gale.bench.topology.Case.RELAY_UNACKED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bench.engine.Contender;
import dev.gale.bench.topology.Case;
import dev.gale.bench.trial.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Results results = new Results();

  @Test
  void comparesWithStormsFasterSettings() {
    addThroughputs(RELAY_ACKED, STORM_DEFAULT, 500);
    results.add(RELAY_ACKED, STORM_TUNED, new Measurement(1000, 1.75, 0, 0));
    addThroughputs(RELAY_ACKED, GALE, 5000);

    assertThat(rows(RELAY_ACKED))
        .containsExactly(
            "| relay-acked | tuples/s | 1,000 | tuned | 5,000 | 5.00x | at least 5x | yes | 1.75 | 1.00 | 0 | 0 |");
    assertThat(results.allRight()).isTrue();
  }

  @Test
  void judgesTheRatioBeforeRoundingIt() {
    addThroughputs(BLOCKING_BOLTS, STORM_DEFAULT, 1000);
    addThroughputs(BLOCKING_BOLTS, GALE, 949);

    assertThat(rows(BLOCKING_BOLTS).get(0)).contains("| 0.95x | at least 0.95x | no |");
  }

  @Test
  void choosesStormsLowerLatencyForEachPercentile() {
    results.add(BURSTS, STORM_DEFAULT, new Measurement(1, 0.1, 1, 8));
    results.add(BURSTS, STORM_TUNED, new Measurement(1, 0.2, 2, 4));
    results.add(BURSTS, GALE, new Measurement(1, 0.3, 0.5, 5));

    assertThat(rows(BURSTS))
        .containsExactly(
            "| bursts | p50 ms | 1.00 | default | 0.50 | 0.50x | - | - | 0.10 | 0.30 | 0 | 0 |",
            "| bursts | p99 ms | 4.00 | tuned | 5.00 | 1.25x | at most 1x | no | 0.20 | 0.30 | 0 | 0 |");
  }

  @Test
  void allowsTheLossOfATenthAgainstAnotherGale() {
    List<Case> cases = List.of(RELAY_ACKED, RELAY_UNACKED, Case.IDLE);
    cases.forEach(each -> addThroughputs(each, Contender.OTHER_GALE, 1000));
    addThroughputs(RELAY_ACKED, GALE, 900);
    addThroughputs(RELAY_UNACKED, GALE, 899);
    results.add(Case.IDLE, GALE, new Measurement(1, 1.2, 0, 0));

    assertThat(Report.againstOtherGale(cases, results))
        .containsSubsequence(
            "| Gale / Other |",
            "| 1,000 | default | 900 | 0.90x | at least 0.9x | yes |",
            "| 899 | 0.90x | at least 0.9x | no |",
            "| 1.20x | at most 1.1x | no |");
  }

  @Test
  void takesTheMedianOfOddAndEvenRepeats() {
    addThroughputs(RELAY_UNACKED, STORM_DEFAULT, 900, 100, 200);
    addThroughputs(RELAY_UNACKED, STORM_TUNED, 150, 150, 990);
    addThroughputs(RELAY_UNACKED, GALE, 999, 300, 1, 500);

    assertThat(rows(RELAY_UNACKED).get(0))
        .contains("| 200 | default | 400 | 2.00x | at least 2x | yes |");
  }

  @Test
  void givesNoVerdictOnOneEngine() {
    addThroughputs(RELAY_ACKED, GALE, 700);

    assertThat(rows(RELAY_ACKED).get(0)).contains("| - | - | 700 | - | at least 5x | - |");
  }

  @Test
  void oneWrongRepeatOutweighsAFastOne() {
    addThroughputs(RELAY_ACKED, STORM_DEFAULT, 1);
    addThroughputs(RELAY_ACKED, GALE, 100);
    results.addFailure(RELAY_ACKED, GALE, "wrong output");

    assertThat(rows(RELAY_ACKED).get(0)).contains("| at least 5x | FAILED |");
    assertThat(rows(RELAY_ACKED)).endsWith("FAILED: relay-acked on gale: wrong output");
    assertThat(results.allRight()).isFalse();
  }

  @Test
  void chartInTheManualShowsItsTables() throws IOException {
    Path design = Path.of("../../../docs/design");

    assertThat(design.resolve("benchmark.svg"))
        .as("the output of bin/benchmark --chart docs/design/benchmark.md")
        .hasContent(Chart.of(Files.readString(design.resolve("benchmark.md"))));
  }

  @Test
  void meanLeavesOutCasesThatTheirOwnCodeBoundsAndTheChartDrawsAll() {
    List<Case> cases = List.of(RELAY_ACKED, Case.CYCLE, BLOCKING_BOLTS);
    cases.forEach(each -> addThroughputs(each, STORM_DEFAULT, 10));
    addThroughputs(RELAY_ACKED, GALE, 40);
    addThroughputs(Case.CYCLE, GALE, 250);
    addThroughputs(BLOCKING_BOLTS, GALE, 5);

    String table = Report.table(cases, results, 1);

    assertThat(table).contains("The 2 light acked cases have a geometric mean of 10.00x.");
    assertThat(Chart.of(table))
        .containsSubsequence(
            ">cycle<",
            ">25.00x<",
            ">relay-acked<",
            ">4.00x<",
            ">blocking-bolts<",
            "H180v13",
            ">0.50x<");
  }

  private void addThroughputs(Case benchmarkCase, Contender contender, double... repeats) {
    for (double tuplesPerSecond : repeats) {
      results.add(benchmarkCase, contender, new Measurement(tuplesPerSecond, 1, 0, 0));
    }
  }

  private List<String> rows(Case benchmarkCase) {
    return Report.table(List.of(benchmarkCase), results, 1)
        .lines()
        .skip(2)
        .filter(line -> line.matches("(\\||FAILED).*"))
        .toList();
  }
}
