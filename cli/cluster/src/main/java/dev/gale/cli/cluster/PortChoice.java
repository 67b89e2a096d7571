package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.ClusterPlan.DrpcPorts;
import dev.gale.cli.cluster.ClusterPlan.Ports;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Settles a cluster's ports before any of its processes starts. */
final class PortChoice {
  private static final int FLINK_PORT = 8081;

  /** Above the ports that topologies derive from their workers', as in {@code 1%ID%}. */
  private static final int FIRST_FREE_CHOICE = 20_000;

  private static final int FIRST_EPHEMERAL = 32_768;
  private static final int MAX_ATTEMPTS = 100;
  private static final String STOP = "'gale cluster stop', which ends the topologies that use it";

  /** All are held at once, so that no two are the same. */
  private final List<ServerSocket> held = new ArrayList<>();

  private PortChoice() {}

  /** Topologies that come back after a crash still know the ports that they had {@code before}. */
  static Ports of(StartOptions options, ServerSettings server, @Nullable Ports before) {
    DrpcPorts wanted = server.drpc();
    PortChoice choice = new PortChoice();
    try {
      return new Ports(
          choice.claim(server.port(), "--port"),
          choice.claim(flinkPort(options), "--flink-port"),
          choice.claim(before == null ? 0 : before.zooKeeper(), STOP),
          wanted == null ? null : choice.claim(wanted, before == null ? null : before.drpc()));
    } finally {
      IOUtils.closeAllQuietly(choice.held);
    }
  }

  private DrpcPorts claim(DrpcPorts wanted, @Nullable DrpcPorts before) {
    String setting = " in storm.yaml, or take free ports with --port 0";
    return new DrpcPorts(
        claim(wanted.callers(), DrpcPorts.CALLERS + setting),
        before == null
            ? claim(wanted.topologies(), DrpcPorts.TOPOLOGIES + setting)
            : claim(before.topologies(), STOP),
        wanted.http() < 0 ? -1 : claim(wanted.http(), DrpcPorts.HTTP + setting));
  }

  private static int flinkPort(StartOptions options) {
    String option = options.flinkOptions.get("rest.port");
    try {
      return option == null
          ? Objects.requireNonNullElse(options.flinkPort, FLINK_PORT)
          : Integer.parseInt(option);
    } catch (NumberFormatException e) {
      throw new RefusedException("-D rest.port=" + option + " is not a port.", e);
    }
  }

  private int claim(int port, String flag) {
    try {
      return port == 0 ? holdAny() : hold(port);
    } catch (IOException | IllegalArgumentException e) {
      throw new RefusedException(
          "Cannot listen on port %d (%s). Choose another with %s."
              .formatted(port, e.getMessage(), flag),
          e);
    }
  }

  /** A port of the kernel's choice could go to an outgoing connection before a daemon binds it. */
  private int holdAny() throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return hold(ThreadLocalRandom.current().nextInt(FIRST_FREE_CHOICE, FIRST_EPHEMERAL));
      } catch (BindException taken) {
        if (attempt == MAX_ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  private int hold(int port) throws IOException {
    held.add(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    return port;
  }
}
