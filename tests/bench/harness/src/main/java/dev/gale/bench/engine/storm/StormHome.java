package dev.gale.bench.engine.storm;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.process.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.utils.Utils;
import org.yaml.snakeyaml.Yaml;

/** A Storm installation laid out from Maven's jars, set up for one machine on free ports. */
final class StormHome {
  private static final String HOST = "127.0.0.1";

  private final Checkout checkout;
  private final Path directory;
  private final Ports ports;

  private record Ports(
      int zooKeeper,
      int nimbus,
      int supervisor,
      int drpc,
      int drpcInvocations,
      List<Integer> slots) {}

  private StormHome(Checkout checkout, Path directory, Ports ports) {
    this.checkout = checkout;
    this.directory = directory;
    this.ports = ports;
  }

  static StormHome layOut(
      Checkout checkout,
      List<String> workerOptions,
      int slots,
      Map<String, Object> daemonSettings,
      Path directory)
      throws IOException {
    StormHome home = new StormHome(checkout, directory, freePorts(slots));
    Files.createDirectories(directory.resolve("conf"));
    Files.createDirectories(home.logConfig().getParent());
    Files.createSymbolicLink(directory.resolve("lib-worker"), checkout.stormJars());
    try (InputStream config = StormHome.class.getResourceAsStream("log4j2.xml")) {
      Files.copy(Objects.requireNonNull(config), home.logConfig());
    }
    Map<String, Object> settings = home.settings(workerOptions);
    settings.putAll(daemonSettings);
    Files.writeString(directory.resolve("conf/storm.yaml"), new Yaml().dump(settings));
    return home;
  }

  Path harnessJar() {
    return checkout.harnessJar();
  }

  Path directory() {
    return directory;
  }

  int zooKeeperPort() {
    return ports.zooKeeper();
  }

  int drpcPort() {
    return ports.drpc();
  }

  int nimbusPort() {
    return ports.nimbus();
  }

  /** What a Nimbus client in this process needs. */
  Map<String, Object> clientSettings() {
    Map<String, Object> settings = new HashMap<>(Utils.readDefaultConfig());
    settings.put(Config.NIMBUS_SEEDS, List.of(HOST));
    settings.put(Config.NIMBUS_THRIFT_PORT, ports.nimbus());
    return settings;
  }

  /** A JVM for a daemon or a client, which should start fast and then stay off the cores. */
  ProcessBuilder java(String name, List<Path> extraJars, List<String> arguments) {
    List<String> classPath = new ArrayList<>();
    classPath.add(checkout.stormJars() + File.separator + "*");
    classPath.add(directory.resolve("conf").toString());
    extraJars.forEach(jar -> classPath.add(jar.toString()));

    List<String> command = new ArrayList<>();
    command.add(ChildProcess.JAVA);
    command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC"));
    if (!name.equals(StormDrpc.NAME)) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.addAll(ConfinementAgent.javaOptions(checkout.harnessJar()));
    command.add("-Dstorm.home=" + directory);
    command.add("-Dstorm.log.dir=" + directory.resolve("logs"));
    command.add("-Dlogfile.name=" + name + ".log");
    command.add("-Dlog4j.configurationFile=" + logConfig());
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(arguments);

    ProcessBuilder builder = new ProcessBuilder(command);
    // These would point the workers at an installed Storm's settings and cluster.
    builder.environment().keySet().removeIf(variable -> variable.startsWith("STORM_"));
    return builder;
  }

  private Path logConfig() {
    return directory.resolve("log4j2/worker.xml");
  }

  private Map<String, Object> settings(List<String> workerOptions) {
    List<String> childOptions = new ArrayList<>(workerOptions);
    childOptions.addAll(ConfinementAgent.javaOptions(checkout.harnessJar()));

    Map<String, Object> settings = new HashMap<>();
    settings.put(Config.STORM_LOCAL_HOSTNAME, HOST);
    settings.put(Config.STORM_LOCAL_DIR, directory.resolve("local").toString());
    settings.put(Config.STORM_ZOOKEEPER_SERVERS, List.of(HOST));
    settings.put(Config.STORM_ZOOKEEPER_PORT, ports.zooKeeper());
    settings.put(Config.NIMBUS_SEEDS, List.of(HOST));
    settings.put(Config.NIMBUS_THRIFT_PORT, ports.nimbus());
    settings.put(Config.SUPERVISOR_THRIFT_PORT, ports.supervisor());
    settings.put(DaemonConfig.SUPERVISOR_SLOTS_PORTS, ports.slots());
    settings.put(Config.DRPC_SERVERS, List.of(HOST));
    settings.put(Config.DRPC_PORT, ports.drpc());
    settings.put(Config.DRPC_INVOCATIONS_PORT, ports.drpcInvocations());
    settings.put(Config.WORKER_CHILDOPTS, childOptions);
    return settings;
  }

  private static Ports freePorts(int slots) throws IOException {
    // Held together, so that no port is handed out twice.
    List<ServerSocket> held = new ArrayList<>();
    try {
      List<Integer> slotPorts = new ArrayList<>();
      while (slotPorts.size() < slots) {
        slotPorts.add(hold(held));
      }
      return new Ports(hold(held), hold(held), hold(held), hold(held), hold(held), slotPorts);
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }

  private static int hold(List<ServerSocket> held) throws IOException {
    ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    held.add(socket);
    return socket.getLocalPort();
  }
}
