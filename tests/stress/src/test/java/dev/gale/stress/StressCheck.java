package dev.gale.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.Main;

/** Not part of every build, since it needs two idle cores. {@code -Djcstress} takes its options. */
class StressCheck {
  @Test
  void noRaceHasAForbiddenOutcome() throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    // Each race takes some stack traces, so the usual strides would outlast an iteration.
    command.addAll(List.of("-v", "-strideSize", "64", "-strideCount", "1"));
    command.addAll(List.of(System.getProperty("jcstress", "-m quick").split(" ", -1)));
    Path log = Path.of("target", "jcstress.log");

    Process jcstress =
        new ProcessBuilder(command)
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();

    assertThat(jcstress.waitFor()).as("The exit status. See %s", log).isZero();
    assertThat(Files.readString(log)).contains("[OK] " + BiasedLockRace.class.getName());
  }
}
