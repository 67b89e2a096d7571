package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.launcher.ResourcesJar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "shell",
    description = "Uploads a folder as a topology's jar, and runs a program that submits it.",
    footer = {
      "  gale shell resources/ python3 topology.py prod",
      "  gale shell resources/ ./submit -- --config for-submit.yaml"
    })
public final class ShellCommand extends ConfiguredCommand {
  @Parameters(index = "0", paramLabel = "DIR", description = "The scripts of spouts and bolts.")
  Path resources;

  @Parameters(index = "1", paramLabel = "COMMAND", description = "A Thrift client of Nimbus.")
  String program;

  @Parameters(
      index = "2..*",
      paramLabel = "ARG",
      description = "For COMMAND. The server's host and port and the jar's location follow them.")
  List<String> args = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (resources.toString().startsWith("-") || program.startsWith("-")) {
      throw usage("Unknown option: " + (program.startsWith("-") ? program : resources));
    }
    if (!Files.isDirectory(resources)) {
      throw new RefusedException(resources + " is not a folder. Name the one with the scripts.");
    }
    Destination destination = destination();
    if (!destination.isServer()) {
      throw new RefusedException(
          "The program submits over Thrift, so 'gale shell' needs a server. Run 'gale cluster"
              + " start', or run 'gale server' and name it in nimbus.seeds, with no other target.");
    }
    Path jar = destination.directory().scratch().resolve("resources.jar");
    try {
      ResourcesJar.write(resources, jar);
    } catch (IOException e) {
      throw FileErrors.cannot("pack", resources, e);
    } catch (UncheckedIOException e) {
      throw new RefusedException("Cannot pack %s: %s.".formatted(resources, e.getCause()), e);
    }
    return destination.connect(server -> runProgram(server.upload(jar)));
  }

  private int runProgram(Connection.Upload upload) throws InterruptedException {
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(args);
    command.addAll(List.of(upload.host(), Integer.toString(upload.port()), upload.location()));
    try {
      return new ProcessBuilder(command).inheritIO().start().waitFor();
    } catch (IOException e) {
      throw new RefusedException(e.getMessage() + ". Check its name and the PATH.", e);
    }
  }
}
