package dev.gale.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchmarkIT {
  @ParameterizedTest
  @ValueSource(strings = {"storm", "gale"})
  void countsWordsRightAndLeavesNoProcess(String engine) {
    StringWriter table = new StringWriter();
    StringWriter progress = new StringWriter();

    int exitCode =
        BenchmarkCommand.commandLine()
            .setOut(new PrintWriter(table))
            .setErr(new PrintWriter(progress))
            .execute("word-count-acked", "--only", engine, "--warm-up=0", "--window=2");

    assertThat(exitCode).as("%s", progress).isZero();
    assertThat(progress.toString()).containsPattern("on-" + engine + "\\S*: [1-9][0-9,]* tuples/s");
    assertThat(table.toString()).contains("| word-count-acked | tuples/s |");
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
