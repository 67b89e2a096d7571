package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "get-errors",
    description = "Prints the latest error of each of a topology's components, as JSON.",
    footer = "  gale get-errors clicks")
public final class GetErrorsCommand extends RemoteCommand {

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  /**
   * The output is JSON anyway. Accepted so that scripts can pass it to every command that lists.
   */
  @Option(names = "--json", hidden = true)
  boolean json;

  @Override
  void run(Connection cluster) {
    cluster.topologies().printErrors(name);
  }
}
