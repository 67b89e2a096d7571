package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessGroupTest {
  @Test
  void variablesThatSteerAShellReachOnlyTheCommand(@TempDir Path folder) throws IOException {
    Path startUp = Files.writeString(folder.resolve("start-up"), "exit 3");
    Path output = folder.resolve("output");
    Map<String, String> variables = Map.of("TMOUT", "0.01", "BASH_ENV", startUp.toString());
    List<String> command = List.of("bash", "-p", "-c", "sleep 0.5; echo $TMOUT");

    assertThat(new ProcessGroup(command, folder, variables, output).killUnlessEnding()).isZero();
    assertThat(output).hasContent("0.01");
  }
}
