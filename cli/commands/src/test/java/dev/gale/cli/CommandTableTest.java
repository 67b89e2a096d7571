package dev.gale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

class CommandTableTest {

  @Test
  void everyCommandsHelpHasAnExampleOfIt() {
    assertThat(
            under(Main.commandLine()).filter(command -> !command.getCommandName().equals("help")))
        .hasSizeGreaterThan(20)
        .allSatisfy(
            command ->
                assertThat(command.getUsageMessage(Ansi.OFF))
                    .containsSubsequence(
                        "--help", "Examples:", command.getCommandSpec().qualifiedName()));
  }

  @Test
  void stormsOwnShortFlagsWin() {
    Map<String, CommandLine> commands = Main.commandLine().getSubcommands();
    assertThat(longName(commands.get("list"), "-t")).isEqualTo("--target");
    assertThat(longName(commands.get("rebalance"), "-t")).isEqualTo("--topology-conf");
    assertThat(longName(commands.get("rebalance"), "-m")).isEqualTo("--jobmanager");
    assertThat(longName(commands.get("monitor"), "-m")).isEqualTo("--component");
  }

  private static String longName(CommandLine command, String flag) {
    return command.getCommandSpec().findOption(flag).longestName();
  }

  private static Stream<CommandLine> under(CommandLine parent) {
    return parent.getSubcommands().values().stream()
        .flatMap(command -> Stream.concat(Stream.of(command), under(command)));
  }
}
