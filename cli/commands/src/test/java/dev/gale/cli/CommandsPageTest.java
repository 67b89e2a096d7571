package dev.gale.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.client.TargetKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds the manual to the commands and flags that exist. */
class CommandsPageTest {
  private static final Path MANUAL = Path.of("../../docs");
  private static final Pattern COMMAND_LINE =
      Pattern.compile("(?m)(?:`|^ *|^\\$ |bin/)gale ([a-z][^`|)\n]*)");

  private final CommandLine gale = Main.commandLine();

  @Test
  void pageHasEveryCommandAndTarget() throws IOException {
    String page = Files.readString(MANUAL.resolve("reference/commands.md"));

    assertThat(leavesOf(gale).map(command -> "`" + command.getCommandSpec().qualifiedName() + "`"))
        .hasSizeGreaterThan(20)
        .filteredOn(name -> !page.contains(name))
        .as("commands that docs/reference/commands.md lacks")
        .isEmpty();
    assertThat(page).contains(Stream.of(TargetKind.values()).map(it -> "`" + it + "`").toList());
  }

  @Test
  void manualUsesOnlyCommandsAndFlagsThatExist() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.walk(MANUAL)) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
        COMMAND_LINE
            .matcher(Files.readString(page))
            .results()
            .forEach(it -> lines.add(it.group(1)));
      }
    }

    assertThat(lines).hasSizeGreaterThan(100).filteredOn(line -> !exists(line)).isEmpty();
  }

  private boolean exists(String line) {
    CommandLine command = gale;
    for (String word : line.replaceFirst(" -- .*", "").split(" +", -1)) {
      if (word.matches("--?[a-zA-Z].*")) {
        if (command.getCommandSpec().findOption(word.replaceFirst("=.*", "")) == null) {
          return false;
        }
      } else if (!command.getSubcommands().isEmpty()) {
        command = command.getSubcommands().get(word);
        if (command == null) {
          return false;
        }
      }
    }
    return true;
  }

  private static Stream<CommandLine> leavesOf(CommandLine command) {
    return command.getSubcommands().isEmpty()
        ? Stream.of(command)
        : command.getSubcommands().values().stream().flatMap(CommandsPageTest::leavesOf);
  }
}
