package dev.gale.cli.command;

import dev.gale.bridge.client.Fleet;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of the commands that change many topologies. */
final class FleetOptions {
  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many topologies change at once. Default: ${DEFAULT-VALUE}.")
  int parallel = 3;

  @Option(
      names = "--wait-healthy-secs",
      paramLabel = "SECONDS",
      description = "How long each may take to become healthy. Default: ${DEFAULT-VALUE}.")
  int healthSeconds = HealthOptions.USUAL_SECONDS;

  Fleet.Manner mannerOf(ConfiguredCommand command) {
    command.requireAtLeast(1, "--parallel", parallel);
    command.requireAtLeast(1, "--wait-healthy-secs", healthSeconds);
    return new Fleet.Manner(
        System.getProperty("gale.command"),
        command.flagsForCluster(),
        parallel,
        Duration.ofSeconds(healthSeconds));
  }
}
