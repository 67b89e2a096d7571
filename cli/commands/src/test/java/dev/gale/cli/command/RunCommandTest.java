package dev.gale.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import dev.gale.cli.Main;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class RunCommandTest {

  @Test
  void takesOptionsAnywhereAndLeavesTheRestToMainInOrder() {
    RunCommand run =
        parse("local -c a=1 app.jar --jars x.jar,y.jar Main one -count 5 -c b=2 --mode=x @f");
    assertThat(run.options).containsExactly("a=1", "b=2");
    assertThat(run.program().jars())
        .map(Path::toString)
        .containsExactly("app.jar", "x.jar", "y.jar");
    assertThat(run.mainArgs).containsExactly("one", "-count", "5", "--mode=x", "@f");
  }

  @Test
  void everythingAfterTwoDashesIsForMain() {
    assertThat(parse("jar app.jar Main -- -c x --help").mainArgs)
        .containsExactly("-c", "x", "--help");
  }

  @Test
  void dashDIsFlinksOnlyBeforeTheJar() {
    RunCommand run = parse("local -Da=1 --local-ttl 5 -D b=2 app.jar Main -Dc=3 --flink d=4");
    assertThat(run.target.applyTo(new TargetChoice(null, Map.of(), null)).flinkOptions())
        .isEqualTo(Map.of("a", "1", "b", "2", "d", "4"));
    assertThat(run.mainArgs).containsExactly("-Dc=3");
  }

  @Test
  void flinksShortFlagsAreMainsAfterTheJar() {
    RunCommand run = parse("jar -t yarn -yqu etl -yjm 900 -yt it's -yt b app.jar Main -t 5 -m x");
    assertThat(run.target.kind()).contains(TargetKind.YARN);
    assertThat(run.mainArgs).containsExactly("-t", "5", "-m", "x");
    assertThat(run.target.applyTo(new TargetChoice(TargetKind.YARN, Map.of(), null)).flinkOptions())
        .isEqualTo(
            Map.of(
                "yarn.application.queue", "etl",
                "jobmanager.memory.process.size", "900m",
                "yarn.ship-files", "['it''s', 'b']"));
  }

  @Test
  void startEmptyGoesWithNoOtherChoiceOfState() {
    assertThat(parse("jar app.jar Main --start-empty").stormOptions())
        .containsExactly("gale.start.empty=true");
    assertThat(parse("jar app.jar Main --drop-state a").stormOptions())
        .containsExactly("gale.drop.state=[\"a\"]");
    assertThatThrownBy(parse("jar app.jar Main --start-empty --from-savepoint /a")::stormOptions)
        .hasMessageContaining("--start-empty leaves all saved state behind");
  }

  @Test
  void unknownOptionIsNotTakenForTheJar() {
    assertThatThrownBy(() -> parse("local --local-tll 5 app.jar Main").program())
        .hasMessage("Unknown option: --local-tll");
  }

  private static RunCommand parse(String line) {
    CommandLine gale = Main.commandLine();
    String[] args = ArgumentOrder.optionsFirst(gale, line.split(" ", -1));
    return (RunCommand) gale.parseArgs(args).subcommand().commandSpec().userObject();
  }
}
