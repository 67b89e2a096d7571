package dev.gale.cli;

import dev.gale.cli.cluster.ClusterCommand;
import dev.gale.cli.command.ActivationCommand;
import dev.gale.cli.command.ApplyCommand;
import dev.gale.cli.command.BlobstoreCommand;
import dev.gale.cli.command.CheckCommand;
import dev.gale.cli.command.ClasspathCommand;
import dev.gale.cli.command.CompareCommand;
import dev.gale.cli.command.CompletionCommand;
import dev.gale.cli.command.ConfValueCommand;
import dev.gale.cli.command.DrpcClientCommand;
import dev.gale.cli.command.DrpcCommand;
import dev.gale.cli.command.GetErrorsCommand;
import dev.gale.cli.command.KillCommand;
import dev.gale.cli.command.ListCommand;
import dev.gale.cli.command.LogsCommand;
import dev.gale.cli.command.MigrateCommand;
import dev.gale.cli.command.MonitorCommand;
import dev.gale.cli.command.ProfileCommand;
import dev.gale.cli.command.RebalanceCommand;
import dev.gale.cli.command.RunCommand;
import dev.gale.cli.command.SavepointCommand;
import dev.gale.cli.command.ServerCommand;
import dev.gale.cli.command.SetLogLevelCommand;
import dev.gale.cli.command.ShellCommand;
import dev.gale.cli.command.TuneCommand;
import dev.gale.cli.command.UploadCredentialsCommand;
import dev.gale.cli.command.VersionCommand;
import dev.gale.cli.destination.TargetOptions;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Every command, in the order that help lists them. */
final class CommandTable {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.Local.class,
          RunCommand.Jar.class,
          ShellCommand.class,
          ApplyCommand.class,
          CheckCommand.class,
          MigrateCommand.class,
          CompareCommand.class,
          RunCommand.Explain.class,
          ListCommand.class,
          KillCommand.class,
          ActivationCommand.Activate.class,
          ActivationCommand.Deactivate.class,
          RebalanceCommand.class,
          SavepointCommand.class,
          RunCommand.Upgrade.class,
          MonitorCommand.class,
          ProfileCommand.class,
          TuneCommand.class,
          GetErrorsCommand.class,
          LogsCommand.class,
          SetLogLevelCommand.class,
          UploadCredentialsCommand.class,
          BlobstoreCommand.class,
          DrpcClientCommand.class,
          ServerCommand.class,
          DrpcCommand.class,
          ClusterCommand.class,
          ClasspathCommand.class,
          ConfValueCommand.Local.class,
          ConfValueCommand.Remote.class,
          VersionCommand.class,
          CompletionCommand.class,
          CommandLine.HelpCommand.class);

  private CommandTable() {}

  /** Adds only the command called {@code name}, if there is one: each takes time to inspect. */
  static void addTo(CommandLine gale, String name) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(name))
            .toList();
    boolean needsAll = named.isEmpty() || name.equals("help") || name.equals("completion");
    (needsAll ? COMMANDS : named).forEach(gale::addSubcommand);
    TargetOptions.addShortNames(gale);
  }
}
