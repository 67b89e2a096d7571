package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Settles a cluster's ports before any of its processes starts. */
final class PortChoice {
  private PortChoice() {}

  static ClusterPlan.Ports of(StartOptions options, int zooKeeperPort) throws IOException {
    // All are held at once, so that no two are the same.
    try (ServerSocket server = claim(options.serverPort, "--port");
        ServerSocket flink = claim(flinkPort(options), "--flink-port");
        ServerSocket zooKeeper =
            claim(zooKeeperPort, "'gale cluster stop', which ends the topologies that use it")) {
      return new ClusterPlan.Ports(
          server.getLocalPort(), flink.getLocalPort(), zooKeeper.getLocalPort());
    }
  }

  private static int flinkPort(StartOptions options) {
    String option = options.flinkOptions.get("rest.port");
    try {
      return option == null ? options.flinkPort : Integer.parseInt(option);
    } catch (NumberFormatException e) {
      throw new RefusedException("-D rest.port=" + option + " is not a port.", e);
    }
  }

  private static ServerSocket claim(int port, String flag) {
    try {
      return listen(port);
    } catch (IOException | IllegalArgumentException e) {
      throw new RefusedException(
          "Cannot listen on port %d (%s). Choose another with %s."
              .formatted(port, e.getMessage(), flag),
          e);
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
