package dev.gale.cli.cluster;

import static java.util.stream.Collectors.toMap;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import dev.gale.cli.cluster.ClusterPlan.DrpcPorts;
import dev.gale.cli.cluster.machines.ClusterKeys;
import dev.gale.cli.cluster.machines.MachineSetup;
import dev.gale.cli.launcher.StormSide;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the server's storm.yaml says about the cluster. A port of 0 is any that is free.
 *
 * @param clientPorts those that it sets, by key. Commands that read it obey them.
 * @param drpc null if it names only other machines' DRPC servers
 * @param machine null unless there are keys beside it
 */
record ServerSettings(
    int port,
    @Nullable DrpcPorts drpc,
    Map<String, Integer> clientPorts,
    TargetChoice target,
    @Nullable MachineSetup machine) {
  private static final String NIMBUS_PORT = "nimbus.thrift.port";
  private static final String UNSET = "null";
  private static final Set<String> THIS_MACHINE = Set.of(UNSET, "", "localhost", "127.0.0.1");
  private static final Set<TargetKind> OTHER_FLINKS =
      EnumSet.of(TargetKind.SESSION, TargetKind.YARN, TargetKind.KUBERNETES);

  static ServerSettings read(StartOptions options) throws IOException {
    Optional<ClusterKeys> keys =
        Optional.ofNullable(options.stormYaml).map(ClusterKeys::beside).filter(ClusterKeys::exist);
    return StormSide.ask(
        new ConfigSources(null, options.stormYaml, List.of(), options.override),
        settings ->
            keys.isEmpty()
                ? of(settings, options.serverPort)
                : of(settings, MachineSetup.of(settings, keys.get(), options.host)));
  }

  private static ServerSettings of(StormClient settings, MachineSetup machine) {
    return new ServerSettings(machine.nimbus().port(), null, Map.of(), settings.target(), machine);
  }

  private static ServerSettings of(StormClient settings, @Nullable Integer chosenPort) {
    return new ServerSettings(
        chosenPort == null ? port(settings, NIMBUS_PORT) : chosenPort,
        drpc(settings, Objects.equals(chosenPort, 0)),
        Stream.of(NIMBUS_PORT, DrpcPorts.CALLERS)
            .filter(settings.configured()::containsKey)
            .collect(toMap(key -> key, key -> port(settings, key))),
        settings.target(),
        null);
  }

  /** The Flink options and storage, unless they are another cluster's, which must not be shared. */
  TargetChoice forCluster(Consumer<String> warnings) {
    boolean isAnother =
        OTHER_FLINKS.contains(target.kind())
            || target.flinkOptions().keySet().stream()
                .anyMatch(key -> key.matches("rest\\.address|(yarn|kubernetes)\\..*"));
    if (!isAnother) {
      return target;
    }
    if (!target.flinkOptions().isEmpty() || target.storageDir() != null) {
      warnings.accept(
          "storm.yaml names another Flink, so its gale.flink.options and gale.storage.dir do not set up this one.");
    }
    return new TargetChoice(TargetKind.CLUSTER_DIRECT, Map.of(), null);
  }

  void warnOfOtherPorts(ClusterPlan.Ports taken, Consumer<String> warnings) {
    warnOfOtherPort(NIMBUS_PORT, taken.server(), warnings);
    DrpcPorts served = taken.drpc();
    if (served != null) {
      warnOfOtherPort(DrpcPorts.CALLERS, served.callers(), warnings);
    }
  }

  private void warnOfOtherPort(String key, int taken, Consumer<String> warnings) {
    int set = clientPorts.getOrDefault(key, taken);
    if (set != taken) {
      warnings.accept(
          "storm.yaml has %s: %d, but the cluster takes %d. Commands that read that file will not find it until you remove the setting."
              .formatted(key, set, taken));
    }
  }

  private static @Nullable DrpcPorts drpc(StormClient settings, boolean takesFreePorts) {
    if (Stream.of(settings.confValue("drpc.servers").split(" ", -1))
        .noneMatch(THIS_MACHINE::contains)) {
      return null;
    }
    int http = port(settings, DrpcPorts.HTTP);
    return takesFreePorts
        ? new DrpcPorts(0, 0, Math.min(http, 0))
        : new DrpcPorts(
            port(settings, DrpcPorts.CALLERS), port(settings, DrpcPorts.TOPOLOGIES), http);
  }

  private static int port(StormClient settings, String key) {
    String value = settings.confValue(key);
    try {
      return value.equals(UNSET) ? -1 : Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw new RefusedException(key + " is " + value + ", which is not a port.", e);
    }
  }
}
