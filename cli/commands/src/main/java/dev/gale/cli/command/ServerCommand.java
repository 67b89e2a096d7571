package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Signals;
import dev.gale.cli.launcher.StormYaml;
import dev.gale.cli.migrate.Linking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    description =
        "Speaks Nimbus's protocol in front of a Flink, and serves the dashboard and DRPC, until Ctrl-C.",
    footer = {
      "  gale server -m flink.example.com:8081 -c gale.storage.dir=hdfs:///gale",
      "  gale server -t yarn -yqu etl -c nimbus.thrift.port=7627"
    })
public final class ServerCommand extends ConfiguredCommand {

  @Option(
      names = "--override",
      paramLabel = "FILE",
      description = "YAML settings that beat all others, for every topology.")
  @Nullable Path override;

  @Option(names = "--no-drpc", description = "Open no DRPC ports.")
  boolean withoutDrpc;

  @Override
  StormYaml stormYaml(GaleDirectory directory) {
    return StormYaml.ofDaemon(directory);
  }

  @Override
  public Integer call() throws IOException {
    Destination destination = destination(override);
    if (destination.isServer() || destination.isEmbedded()) {
      throw new RefusedException(
          "A server needs a Flink behind it. Name one with --jobmanager, or with --target yarn or"
              + " kubernetes; or run 'gale cluster start' for both on this machine.");
    }
    StormClient storm = destination.storm().client();
    try (Cluster flink = destination.flink();
        StormClient.Server ui = serveUi(destination);
        StormClient.Drpc drpc = withoutDrpc ? null : storm.serveDrpc();
        StormClient.Server server =
            storm.serve(flink, drpc, Linking.forServer(destination.directory()))) {
      if (ui != null) {
        System.out.println("The dashboard and the REST API are on " + ui.address());
      }
      String news =
          "Gale server is taking submissions on %s for target %s"
              .formatted(server.address(), destination.choice().kind());
      return announceAndWait(
          drpc == null ? news : news + ", and DRPC calls on " + drpc.address(), destination);
    }
  }

  private static StormClient.@Nullable Server serveUi(Destination destination) throws IOException {
    GaleDirectory directory = destination.directory();
    StormClient.Server ui =
        destination.storm().serveUi(directory, /* isEmbedded= */ false).orElse(null);
    Files.writeString(directory.dashboardNote(), ui == null ? "" : ui.address());
    return ui;
  }

  /** Returns the exit status of the signal that ends a server. */
  static int announceAndWait(String news, Destination destination) {
    CompletableFuture<Integer> signal = new CompletableFuture<>();
    Signals.onTermination(signal::complete);
    System.out.printf("%s. Log: %s%n", news, destination.directory().logFile());
    return signal.join();
  }
}
