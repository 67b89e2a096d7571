package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "profile",
    description = "Watches a topology, and says what holds it back and what to change.",
    footer = {
      "  gale profile clicks",
      "  gale profile clicks --seconds 60 --write-override tuned.yaml"
    })
public final class ProfileCommand extends RemoteCommand {
  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(names = "--seconds", paramLabel = "N", description = "How long to watch. Default: 10.")
  int seconds = 10;

  @Option(names = "--json", description = "Print the findings as JSON.")
  boolean json;

  @Option(
      names = "--write-override",
      paramLabel = "FILE",
      description = "Write the advice as a file for --override. Its other settings are kept.")
  @Nullable Path overrideFile;

  @Override
  void validate() {
    requireAtLeast(1, "--seconds", seconds);
    if (overrideFile != null
        && (Files.isDirectory(overrideFile)
            || !Files.isDirectory(overrideFile.toAbsolutePath().resolveSibling(".")))) {
      throw usage("--write-override must name a file in a folder that exists.");
    }
  }

  @Override
  void run(Connection cluster) {
    try {
      cluster.topologies().profile(name, Duration.ofSeconds(seconds), json, overrideFile);
    } catch (IOException e) {
      throw FileErrors.cannot("write", Objects.requireNonNull(overrideFile), e);
    }
  }
}
