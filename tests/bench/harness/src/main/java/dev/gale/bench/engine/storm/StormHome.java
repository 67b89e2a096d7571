package dev.gale.bench.engine.storm;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.process.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.utils.Utils;

/** A Storm installation that is set up for one machine, on free loopback ports. */
final class StormHome {
  private static final String HOST = "127.0.0.1";

  private final Checkout checkout;
  private final StormInstallation storm;
  private final UsedPorts ports;

  private record UsedPorts(
      int zooKeeper,
      int nimbus,
      int supervisor,
      int drpc,
      int drpcInvocations,
      List<Integer> slots) {}

  private StormHome(Checkout checkout, Path directory, UsedPorts ports) {
    storm =
        new StormInstallation(
            checkout.stormJars(), directory, ConfinementAgent.javaOptions(checkout.harnessJar()));
    this.checkout = checkout;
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
    Map<String, Object> settings = home.settings(workerOptions);
    settings.putAll(daemonSettings);
    home.storm.layOut(settings);
    return home;
  }

  Path harnessJar() {
    return checkout.harnessJar();
  }

  Path directory() {
    return storm.directory();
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

  ProcessBuilder java(String name, List<Path> extraJars, List<String> arguments) {
    return storm.java(name, extraJars, arguments);
  }

  private Map<String, Object> settings(List<String> workerOptions) {
    List<String> childOptions = new ArrayList<>(workerOptions);
    childOptions.addAll(storm.javaOptions());

    Map<String, Object> settings = new HashMap<>();
    settings.put(Config.STORM_LOCAL_HOSTNAME, HOST);
    settings.put(Config.STORM_LOCAL_DIR, directory().resolve("local").toString());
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

  private static UsedPorts freePorts(int slots) throws IOException {
    List<Integer> slotPorts = new ArrayList<>();
    while (slotPorts.size() < slots) {
      slotPorts.add(Ports.free());
    }
    return new UsedPorts(
        Ports.free(), Ports.free(), Ports.free(), Ports.free(), Ports.free(), slotPorts);
  }
}
