package dev.gale.cli.command;

import dev.gale.bridge.client.Fleet;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Submits, upgrades and rebalances until the cluster runs what a file lists.",
    footer = {"  gale apply fleet.yaml --dry-run", "  gale apply fleet.yaml --prune"})
public final class ApplyCommand extends ConfiguredCommand {
  @Parameters(paramLabel = "FILE", description = "The fleet, in YAML.")
  Path file;

  @Option(names = "--dry-run", description = "Only show the difference.")
  boolean isDryRun;

  @Option(
      names = "--prune",
      description = "Kill this fleet's topologies that are no longer listed.")
  boolean prunes;

  @Option(
      names = "--adopt",
      description = "Take over listed topologies that belong to another fleet.")
  boolean adopts;

  @Mixin FleetOptions fleet = new FleetOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Fleet.Manner manner = fleet.mannerOf(this);
    return destination()
        .connect(gale -> gale.fleet(manner).apply(file, isDryRun, prunes, adopts) ? 0 : 1);
  }
}
