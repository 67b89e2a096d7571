package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "savepoint",
    description = "Saves a running topology's state, and prints where.",
    footer = {"  gale savepoint counts", "  gale savepoint counts hdfs:///savepoints"})
public final class SavepointCommand extends RemoteCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The topology.")
  String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DIR",
      converter = StateOptions.Location.class,
      description = "Default: beside its checkpoints.")
  @Nullable String directory;

  @Override
  void run(Connection cluster) {
    cluster.topologies().savepoint(name, directory);
  }
}
