package dev.gale.cli.command;

import dev.gale.cli.destination.Destination;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code localconfvalue} and {@code remoteconfvalue}. */
public abstract class ConfValueCommand extends ConfiguredCommand {

  @Parameters(paramLabel = "KEY", description = "The setting.")
  String key;

  @Command(
      name = "localconfvalue",
      description = "Prints a setting as this machine's config has it.",
      footer = "  gale localconfvalue nimbus.seeds")
  public static final class Local extends ConfValueCommand {
    @Override
    public Integer call() throws IOException {
      return print(destination().storm().client().confValue(key));
    }
  }

  @Command(
      name = "remoteconfvalue",
      description =
          "Prints a setting as the server has it. With no server, same as localconfvalue.",
      footer = "  gale remoteconfvalue topology.message.timeout.secs")
  public static final class Remote extends ConfValueCommand {
    @Override
    public Integer call() throws IOException, InterruptedException {
      Destination destination = destination();
      return destination.isServer()
          ? destination.connect(server -> print(server.confValue(key)))
          : print(destination.storm().client().confValue(key));
    }
  }

  int print(String value) {
    System.out.println(key + ": " + value);
    return 0;
  }
}
