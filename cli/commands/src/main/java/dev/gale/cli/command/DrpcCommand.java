package dev.gale.cli.command;

import dev.gale.bridge.client.StormClient;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StormYaml;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "drpc",
    description = "Serves DRPC on its own, until Ctrl-C. 'gale server' does so too.",
    footer = {"  gale drpc", "  gale drpc -c drpc.http.port=8774 -c drpc.request.timeout.secs=30"})
public final class DrpcCommand extends ConfiguredCommand {

  @Override
  StormYaml stormYaml(GaleDirectory directory) {
    return StormYaml.ofDaemon(directory);
  }

  @Override
  public Integer call() throws IOException {
    Destination destination = destination();
    try (StormClient.Server server = destination.storm().client().serveDrpc()) {
      return ServerCommand.announceAndWait(
          "Gale is taking DRPC calls on " + server.address(), destination);
    }
  }
}
