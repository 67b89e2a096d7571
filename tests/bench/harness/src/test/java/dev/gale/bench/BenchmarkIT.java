package dev.gale.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarkIT {
  @ParameterizedTest
  @CsvSource({
    "storm, word-count-acked",
    "gale, storm-perf-word-count",
    "gale, old-jar",
    "flink, word-count-unacked"
  })
  void givesTheRightOutputAndLeavesNoProcess(String engine, String benchmarkCase) {
    StringWriter table = new StringWriter();
    StringWriter progress = new StringWriter();

    int exitCode =
        BenchmarkCommand.commandLine()
            .setOut(new PrintWriter(table))
            .setErr(new PrintWriter(progress))
            .execute(benchmarkCase, "--only", engine, "--warm-up=0", "--window=2");

    assertThat(exitCode).as("%s", progress).isZero();
    assertThat(progress.toString())
        .containsPattern("on-\\S*" + engine + "\\S*: [1-9][0-9,]* tuples/s");
    assertThat(table.toString()).contains("| " + benchmarkCase + " | tuples/s |");
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
