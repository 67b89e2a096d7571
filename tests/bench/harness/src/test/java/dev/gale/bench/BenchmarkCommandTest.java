package dev.gale.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ExitCode;

class BenchmarkCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fleet --topologies 12,0 | --topologies must be at least 1, not 0",
        "fleet --only flink | A fleet runs on storm or gale",
        "--against missing/gale | --against needs the path of a 'gale' command, not missing/gale",
        "--against gale --only gale | --only takes storm, gale or flink, and no --against",
        "--study advice --cluster | --study takes no --only, --against or --cluster",
        "--cluster-option=--taskmanagers=2 | --cluster-option needs --cluster"
      })
  void refusesOptionsThatCannotWork(String arguments, String message) {
    StringWriter err = new StringWriter();

    int exitCode =
        BenchmarkCommand.commandLine().setErr(new PrintWriter(err)).execute(arguments.split(" "));

    assertThat(err.toString()).startsWith(message);
    assertThat(exitCode).isEqualTo(ExitCode.USAGE);
  }
}
