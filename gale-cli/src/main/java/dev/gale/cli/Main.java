package dev.gale.cli;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.run.GaleDirectory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code gale} command. */
@Command(
    name = "gale",
    description = "Runs unmodified Apache Storm topologies on Apache Flink.",
    mixinStandardHelpOptions = true,
    versionProvider = VersionCommand.class,
    subcommands = {
      RunCommand.Local.class,
      RunCommand.Jar.class,
      VersionCommand.class,
      CommandLine.HelpCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {"  gale local app.jar com.acme.Main --local-ttl 30", "  gale local --help"})
public final class Main {
  private static final long EXIT_DEADLINE_MILLIS = 10_000;

  private Main() {}

  public static void main(String[] args) {
    int status = 1;
    try {
      CommandLine gale = commandLine();
      status = gale.execute(ArgumentOrder.optionsFirst(gale, args));
    } finally {
      GaleDirectory.fromLauncher().ifPresent(GaleDirectory::removeScratch);
      exit(status);
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler((error, args) -> reportUsage(error))
        .setExecutionExceptionHandler(
            (error, command, parsed) -> {
              if (!(error instanceof RefusedException)) {
                throw error;
              }
              command.getErr().println("gale: " + error.getMessage());
              return 1;
            });
  }

  private static int reportUsage(ParameterException error) {
    CommandLine command = error.getCommandLine();
    command.getErr().println("gale: " + error.getMessage());
    UnmatchedArgumentException.printSuggestions(error, command.getErr());
    command.getErr().printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
    return CommandLine.ExitCode.USAGE;
  }

  /** Runs the user's shutdown hooks, but does not let one that hangs keep the process alive. */
  private static void exit(int status) {
    Thread exit = new Thread(() -> System.exit(status), "gale-exit");
    exit.start();
    try {
      exit.join(EXIT_DEADLINE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(status);
  }
}
