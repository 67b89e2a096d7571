package dev.gale.cli.command;

import dev.gale.guard.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/**
 * The words of a command line that are nearly one of the command's options. Those after {@code --}
 * are meant as they are.
 */
public record MisspeltOptions(List<String> words) {
  /** Word processors and chats turn two hyphens into a dash. */
  private static final String DASHES = "^\\p{Pd}+";

  /** One typo makes a shorter name any other. */
  private static final int MIN_LETTERS = 4;

  /** The questions to add to a usage error. */
  public List<String> suggestions(CommandSpec command) {
    return describe(command, word -> true, "%s is not an option of '%s'. Did you mean %s?");
  }

  /** They still go to the user's program, as on Storm, since they may be its own options. */
  public List<String> warnings(ParseResult parsed) {
    ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    Object command = last.commandSpec().userObject();
    if (!(command instanceof RunCommand || command instanceof ShellCommand)) {
      return List.of();
    }
    List<String> passedOn = last.matchedPositionalValue(2, List.<String>of());
    return describe(
        last.commandSpec(),
        passedOn::contains,
        "%s is not an option of '%s', so it goes to your program. Did you mean %s? If not, put it after --.");
  }

  private List<String> describe(CommandSpec command, Predicate<String> which, String format) {
    return words.stream()
        .takeWhile(word -> !word.equals("--"))
        .filter(which)
        .map(word -> word.split("=", 2)[0]) // The value may be secret.
        .distinct()
        .flatMap(
            name ->
                meant(name, command.optionsMap().keySet()).stream()
                    .map(option -> format.formatted(name, command.qualifiedName(), option)))
        .toList();
  }

  private static Optional<String> meant(String name, Set<String> options) {
    String letters = name.replaceFirst(DASHES, "");
    if (letters.equals(name) || options.contains(name)) {
      return Optional.empty();
    }
    Stream<String> longNames =
        options.stream()
            .filter(option -> option.startsWith("--") && !option.equals(RunCommand.Upgrade.NAME))
            .map(option -> option.substring(2))
            .filter(option -> option.length() >= MIN_LETTERS || option.equalsIgnoreCase(letters));
    return Spelling.meant(letters, longNames).map(option -> "--" + option);
  }
}
