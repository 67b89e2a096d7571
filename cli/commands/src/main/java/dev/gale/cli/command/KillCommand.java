package dev.gale.cli.command;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "kill",
    description = "Deactivates topologies, waits for tuples in flight, and stops them.",
    footer = {
      "  gale kill clicks",
      "  gale kill -w 0 -i clicks orders",
      "  gale kill --savepoint counts"
    })
public final class KillCommand extends RemoteCommand {

  @Parameters(arity = "1..*", paramLabel = "NAME", description = "The topologies.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-w", "--wait-time-secs", "--wait"},
      paramLabel = "SECONDS",
      description = "How long to wait. Default: the topology's message timeout.")
  @Nullable Integer waitSeconds;

  @Option(
      names = {"-i", "--ignore-errors"},
      description = "Go on to the next name after a failure. The exit status is still 1.")
  boolean ignoreErrors;

  @Option(
      names = "--savepoint",
      description = "Drain, take a savepoint, stop, and print where it is.")
  boolean savepoint;

  @Option(
      names = "--savepoint-dir",
      paramLabel = "DIR",
      converter = StateOptions.Location.class,
      description = "The same, into this directory.")
  @Nullable String directory;

  @Override
  void validate() {
    requireAtLeast(0, "-w", waitSeconds);
  }

  @Override
  void run(Connection cluster) {
    int failures = 0;
    for (String name : names) {
      try {
        if (savepoint || directory != null) {
          cluster.topologies().killWithSavepoint(name, waitSeconds, directory);
        } else {
          cluster.topologies().kill(name, waitSeconds);
        }
      } catch (RefusedException | ClusterException e) {
        if (!ignoreErrors) {
          throw e;
        }
        spec.commandLine().getErr().println("gale: " + e.getMessage());
        failures++;
      }
    }
    if (failures > 0) {
      throw new RefusedException("Could not kill " + failures + " of " + names.size() + ".");
    }
  }
}
