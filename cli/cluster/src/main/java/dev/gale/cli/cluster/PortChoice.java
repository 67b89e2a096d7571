package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.ClusterPlan.DrpcPorts;
import dev.gale.cli.cluster.ClusterPlan.Ports;
import dev.gale.cli.cluster.machines.MachineSetup;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToIntFunction;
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

  /** Those of the daemons that a restart is about to end. */
  private final Set<Integer> own = new HashSet<>();

  private PortChoice() {}

  /** Topologies that come back still know the ports that they had {@code before}. */
  static Ports of(
      StartOptions options, ServerSettings server, @Nullable Ports before, boolean isRunning) {
    PortChoice choice = new PortChoice();
    Ports running = isRunning ? before : null;
    try {
      if (running != null) {
        choice.own.addAll(List.of(running.server(), running.flink(), running.zooKeeper()));
        DrpcPorts drpc = running.drpc();
        if (drpc != null) {
          choice.own.addAll(List.of(drpc.callers(), drpc.topologies(), drpc.http()));
        }
      }
      MachineSetup machine = server.machine();
      int usual = machine == null ? FLINK_PORT : MachineSetup.REST_PORT;
      int flink = orKept(flinkPort(options, usual), running, Ports::flink);
      if (machine != null) {
        // These are not on loopback, and a daemon that cannot have one says so.
        return new Ports(server.port(), flink, machine.zooKeeper().port(), null);
      }
      DrpcPorts wanted = server.drpc();
      return new Ports(
          choice.claim(orKept(server.port(), running, Ports::server), "--port"),
          choice.claim(flink, "--flink-port"),
          choice.claim(before == null ? 0 : before.zooKeeper(), STOP),
          wanted == null
              ? null
              : choice.claim(wanted, before == null ? null : before.drpc(), isRunning));
    } finally {
      IOUtils.closeAllQuietly(choice.held);
    }
  }

  /** A restart keeps a port that was left to Gale's choice. */
  private static <T> int orKept(int wanted, @Nullable T running, ToIntFunction<T> port) {
    return wanted == 0 && running != null ? Math.max(0, port.applyAsInt(running)) : wanted;
  }

  private DrpcPorts claim(DrpcPorts wanted, @Nullable DrpcPorts before, boolean isRunning) {
    DrpcPorts running = isRunning ? before : null;
    String setting = " in storm.yaml, or take free ports with --port 0";
    return new DrpcPorts(
        claim(orKept(wanted.callers(), running, DrpcPorts::callers), DrpcPorts.CALLERS + setting),
        before == null
            ? claim(wanted.topologies(), DrpcPorts.TOPOLOGIES + setting)
            : claim(before.topologies(), STOP),
        wanted.http() < 0
            ? -1
            : claim(orKept(wanted.http(), running, DrpcPorts::http), DrpcPorts.HTTP + setting));
  }

  private static int flinkPort(StartOptions options, int usual) {
    String option = options.flinkOptions.get("rest.port");
    try {
      return option == null
          ? Objects.requireNonNullElse(options.flinkPort, usual)
          : Integer.parseInt(option);
    } catch (NumberFormatException e) {
      throw new RefusedException("-D rest.port=" + option + " is not a port.", e);
    }
  }

  private int claim(int port, String flag) {
    try {
      return port == 0 ? holdAny() : own.contains(port) ? port : hold(port);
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
