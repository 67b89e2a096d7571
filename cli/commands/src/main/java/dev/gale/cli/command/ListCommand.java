package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "list",
    description = "Lists the running topologies, with their health.",
    footer = {"  gale list", "  gale list --json -m flink.example.com:8081"})
public final class ListCommand extends RemoteCommand {

  @Option(names = "--json", description = "Print a JSON array.")
  boolean json;

  @Override
  void run(Connection cluster) {
    cluster.topologies().list(json);
  }
}
