package dev.gale.cli.cluster;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user can choose about a local cluster. */
final class StartOptions {
  @Option(
      names = "--taskmanagers",
      paramLabel = "N",
      description = "How many TaskManagers to run. Default: 2.")
  int taskManagers = 2;

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      description = "Each TaskManager's heap, which its workers share. Default: 2g.")
  @Nullable String heap;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The Gale server's port; 0 takes free ones, for DRPC too. Default: 6627.")
  int serverPort = 6627;

  @Option(
      names = "--flink-port",
      paramLabel = "PORT",
      description =
          "The port of Flink's dashboard and REST API; 0 takes a free one. Default: 8081.")
  int flinkPort = 8081;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "A Flink option, for the cluster and its jobs.")
  Map<String, String> flinkOptions = new LinkedHashMap<>();

  @Option(names = "--config", paramLabel = "FILE", description = "The server's storm.yaml.")
  @Nullable Path stormYaml;

  @Option(
      names = "--override",
      paramLabel = "FILE",
      description = "Settings that beat every topology's own.")
  @Nullable Path override;
}
