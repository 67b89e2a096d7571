package dev.gale.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Types the tutorial's commands into one shell, in a folder that holds only the archive. */
class TutorialIT {
  private static final String END = "The exit status was ";

  @TempDir Path home;
  private Process shell;

  @BeforeEach
  void openShell() throws IOException {
    Path archive = Path.of(System.getProperty("archive"));
    Files.createSymbolicLink(home.resolve(archive.getFileName()), archive);
    shell = inHome("bash").start();
  }

  /** The cluster outlives the shell if a step has failed. */
  @AfterEach
  void closeShell() throws IOException, InterruptedException {
    shell.descendants().forEach(ProcessHandle::destroy);
    shell.destroy();
    String stop = "GALE_DIR=~/gale-tutorial gale/bin/gale cluster stop";
    inHome("bash", "-c", stop).start().waitFor();
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyCommandPrintsWhatThePageShows() throws IOException {
    List<Step> steps = Step.in(Files.readString(Path.of("../docs/tutorial/README.md")));
    assertThat(steps).hasSizeGreaterThan(10);

    for (Step step : steps) {
      if (step.onlyLooks()) {
        await().pollInSameThread().atMost(Duration.ofMinutes(3)).untilAsserted(() -> take(step));
      } else {
        take(step);
      }
    }
  }

  private void take(Step step) throws IOException {
    Writer keyboard = shell.outputWriter(UTF_8);
    keyboard.write("{ " + step.command() + "; } </dev/null; echo \"" + END + "$?\"\n");
    keyboard.flush();
    BufferedReader screen = shell.inputReader(UTF_8);
    StringBuilder output = new StringBuilder();
    String line;
    do {
      line = screen.readLine();
      output.append(line).append('\n');
    } while (line != null && !line.contains(END));

    assertThat(output).as(step.command()).endsWith(END + "0\n").containsPattern(step.output());
  }

  private ProcessBuilder inHome(String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    builder.environment().put("HOME", home.toString());
    return builder;
  }
}
