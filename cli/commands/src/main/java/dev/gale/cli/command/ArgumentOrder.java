package dev.gale.cli.command;

import dev.gale.cli.destination.TargetOptions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Storm takes its options from anywhere and leaves the rest to main. Picocli would stumble over an
 * argument of main's such as {@code -count}, so the two kinds are parted first.
 */
public final class ArgumentOrder {
  private static final List<String> CONFIG_OPTIONS =
      List.of("-c", "-storm_config_opts", "--config");

  private ArgumentOrder() {}

  /** For a command that runs a program, gives Gale's options, {@code --}, then all the rest. */
  public static String[] optionsFirst(CommandLine gale, String... args) {
    CommandLine command = args.length == 0 ? null : gale.getSubcommands().get(args[0]);
    if (command != null && command.getCommand() instanceof BlobstoreCommand) {
      return actionFirst(args);
    }
    if (command == null
        || !(command.getCommand() instanceof RunCommand
            || command.getCommand() instanceof ShellCommand)) {
      return args;
    }
    Map<String, OptionSpec> known = command.getCommandSpec().optionsMap();
    List<String> options = new ArrayList<>(List.of(args[0]));
    List<String> rest = new ArrayList<>();
    int beforeJar = command.getCommand() instanceof RunCommand.Upgrade ? 1 : 0;
    for (Iterator<String> words = Stream.of(args).skip(1).iterator(); words.hasNext(); ) {
      String word = words.next();
      if (rest.size() <= beforeJar && word.startsWith("-D") && !word.equals("-D")) {
        word = "--flink=" + word.substring(2);
      }
      String name = word.split("=", 2)[0];
      // Storm leaves these to main, so they are Gale's only before the jar's name.
      boolean mains = rest.size() > beforeJar && TargetOptions.isShortName(name);
      OptionSpec option = mains ? null : known.get(name);
      if (word.equals("--")) {
        words.forEachRemaining(rest::add);
      } else if (option == null) {
        rest.add(word);
      } else {
        options.add(word);
        if (option.arity().min() > 0 && !word.contains("=") && words.hasNext()) {
          options.add(words.next());
        }
      }
    }
    // An unknown option stays in the jar's place, where it is refused.
    if (command.getCommand() instanceof RunCommand.Upgrade
        && !rest.isEmpty()
        && !(rest.get(0).startsWith("--") && !List.of(args).contains("--"))) {
      options.add(RunCommand.Upgrade.NAME + "=" + rest.remove(0));
    }
    return Stream.of(options, List.of("--"), rest).flatMap(List::stream).toArray(String[]::new);
  }

  /** Storm takes its config options between {@code blobstore} and the action too. */
  private static String[] actionFirst(String... args) {
    List<String> words = new ArrayList<>(List.of(args));
    int action = 1;
    while (action + 2 < args.length && CONFIG_OPTIONS.contains(args[action])) {
      action += 2;
    }
    if (action > 1) {
      words.add(1, words.remove(action));
    }
    return words.toArray(String[]::new);
  }
}
