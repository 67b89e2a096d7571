package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code activate} and {@code deactivate}. */
public abstract class ActivationCommand extends RemoteCommand {

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Command(
      name = "activate",
      description = "Lets a topology's spouts emit.",
      footer = "  gale activate clicks")
  public static final class Activate extends ActivationCommand {
    @Override
    void run(Connection cluster) {
      cluster.topologies().activate(name);
    }
  }

  @Command(
      name = "deactivate",
      description = "Stops a topology's spouts from emitting. Its bolts go on.",
      footer = "  gale deactivate clicks")
  public static final class Deactivate extends ActivationCommand {
    @Override
    void run(Connection cluster) {
      cluster.topologies().deactivate(name);
    }
  }
}
