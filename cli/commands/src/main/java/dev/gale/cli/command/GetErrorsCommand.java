package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "get-errors",
    description = "Prints the latest error of each of a topology's components.",
    footer = {"  gale get-errors clicks", "  gale get-errors clicks --json"})
public final class GetErrorsCommand extends RemoteCommand {

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(names = "--json", description = "Print Storm's JSON, as in a pipe, at a terminal too.")
  boolean json;

  @Override
  void run(Connection cluster) {
    cluster.topologies().printErrors(name, json);
  }
}
