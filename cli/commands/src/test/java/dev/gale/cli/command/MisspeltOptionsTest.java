package dev.gale.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class MisspeltOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "local --local-tll 5 app.jar Main, --local-ttl",
    "jar app.jar --overide ops.yaml Main, --override",
    "upgrade --drain-sec 5 counts app.jar Main, --drain-secs",
    "shell --confg a.yaml scripts python3, --config",
    "list -json, --json",
    "list \u2014json, --json",
    "kill --savepont, --savepoint",
    "cluster start --task-managers 2, --taskmanagers",
    "blobstore list --jsno, --json",
    "--verison, --version"
  })
  void usageErrorAsksForTheOption(String line, String meant) {
    String[] args = line.split(" ", -1);
    StringWriter err = new StringWriter();
    CommandLine gale = Main.commandLine(args).setErr(new PrintWriter(err));

    assertThat(gale.execute(ArgumentOrder.optionsFirst(gale, args))).isEqualTo(2);
    assertThat(err.toString()).containsOnlyOnce("Did you mean " + meant + "?");
  }

  @ParameterizedTest
  @CsvSource({
    "jar app.jar Main --from-savepont /a, --from-savepoint",
    "local app.jar Main prod --local_ttl=hunter2, --local-ttl",
    "explain app.jar Main -override ops.yaml, --override",
    "upgrade counts app.jar Main --Drop-State a, --drop-state",
    "shell scripts python3 --verbos, --verbose"
  })
  void nearMissThatGoesToMainGetsAWarning(String line, String meant) {
    assertThat(warnings(line))
        .singleElement()
        .asString()
        .contains("goes to your program. Did you mean " + meant + "?")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jar app.jar Main -- --overide",
        "explain app.jar Main override --out x --conf y -t 5 --dry-run -Dkey=1",
        "jar app.jar Flux --local --remote --resource --sleep 1 --zookeeper z --filter f --inactive"
      })
  void mainsOwnOptionsGetNone(String line) {
    assertThat(warnings(line)).isEmpty();
  }

  private static List<String> warnings(String line) {
    String[] args = line.split(" ", -1);
    CommandLine gale = Main.commandLine(args);
    return new MisspeltOptions(List.of(args))
        .warnings(gale.parseArgs(ArgumentOrder.optionsFirst(gale, args)));
  }
}
