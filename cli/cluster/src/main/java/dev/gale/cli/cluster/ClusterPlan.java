package dev.gale.cli.cluster;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.Membership;
import dev.gale.flink.session.RestAddress;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a started cluster consists of. It is stored from the start until the stop.
 *
 * @param id marks the cluster's processes and its data in ZooKeeper
 * @param given the options of the start, which a start after a crash takes over
 * @param flinkOptions the user's, from there and from storm.yaml. They also go to each job.
 * @param storageDir the user's {@code gale.storage.dir}
 * @param daemons in the order in which they start
 * @param installation the folder in {@code lib} that they run from; null in a plan of format 1
 * @param among null for a cluster on one machine
 */
record ClusterPlan(
    int version,
    String id,
    Ports ports,
    StartOptions given,
    Map<String, String> flinkOptions,
    @Nullable String storageDir,
    List<Daemon> daemons,
    @Nullable String installation,
    @Nullable Among among) {
  static final int VERSION = 1;
  static final String LOOPBACK = "127.0.0.1";
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** {@code drpc} is null if the cluster serves none. */
  record Ports(int server, int flink, int zooKeeper, @Nullable DrpcPorts drpc) {}

  /** {@code http} is negative if it is off. */
  record DrpcPorts(int callers, int topologies, int http) {
    static final String CALLERS = "drpc.port";
    static final String TOPOLOGIES = "drpc.invocations.port";
    static final String HTTP = "drpc.http.port";
  }

  /** This machine's place among several, and its ways to their servers and their leader. */
  record Among(
      Membership membership,
      Map<String, Object> clientSettings,
      Map<String, String> flinkOptions,
      Map<String, String> zooKeeperProperties) {}

  /** A process that the supervisor keeps running. */
  record Daemon(String name, List<String> command) {
    boolean runsWorkers() {
      return name.startsWith(DaemonCommands.TASK_MANAGER);
    }
  }

  static ClusterPlan ofRunning(ClusterDirectory directory) {
    return read(directory)
        .filter(plan -> new Processes(directory, plan).anyRuns())
        .orElseThrow(
            () ->
                new ClusterException(
                    "No cluster is running on this machine. Start one with 'gale cluster start'.",
                    null));
  }

  static Optional<ClusterPlan> read(ClusterDirectory directory) {
    try {
      JsonNode stored = JSON.readTree(Files.readString(directory.plan()));
      if (stored.path("version").asInt() != VERSION) {
        throw new RefusedException(
            directory.plan() + " is from a later release of Gale. Stop the cluster with that one.");
      }
      return Optional.of(JSON.treeToValue(stored, ClusterPlan.class));
    } catch (NoSuchFileException stopped) {
      return Optional.empty();
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot read %s. End the processes named in %s, and delete both."
              .formatted(directory.plan(), directory.pids()),
          e);
    }
  }

  /**
   * What a start after a crash takes over. The topologies that come back need as many TaskManagers
   * as they had, whatever the default is by now.
   */
  StartOptions optionsToResume() {
    StartOptions had = new StartOptions();
    had.taskManagers = (int) daemons.stream().filter(Daemon::runsWorkers).count();
    return given.over(had);
  }

  void write(ClusterDirectory directory) throws IOException {
    ClusterDirectory.replace(
        directory.plan(), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this));
  }

  FlinkStorage storage(ClusterDirectory directory) {
    return storageDir == null
        ? FlinkStorage.local(directory.storage())
        : NamedStorage.open(storageDir, flinkOptions);
  }

  /** Leads this machine's other commands to the cluster. */
  void publish(ClusterDirectory directory) throws IOException {
    Map<String, Object> settings = new TreeMap<>();
    if (among != null) {
      settings.putAll(among.clientSettings());
      ClusterDirectory.replace(directory.host(), host() + "\n");
    } else {
      settings.put("gale.target", "server");
      settings.put("nimbus.seeds", List.of(LOOPBACK));
      settings.put("nimbus.thrift.port", ports.server());
    }
    DrpcPorts drpc = ports.drpc();
    if (drpc != null) {
      settings.put("drpc.servers", List.of(LOOPBACK));
      settings.put(DrpcPorts.CALLERS, drpc.callers());
      settings.put(DrpcPorts.TOPOLOGIES, drpc.topologies());
    }
    ClusterDirectory.replace(
        directory.clientSettings(),
        "# Written as the cluster starts, and removed by 'gale cluster stop'.\n"
            + asYaml(settings));
  }

  /** Values are in JSON, which is YAML with no doubt about quoting. */
  static String asYaml(Map<String, Object> settings) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + ": " + JSON.valueToTree(setting.getValue()) + "\n")
        .collect(joining());
  }

  /** storm.yaml may have a login for the server, but must not lead to another. */
  ConfigSources wayToServer(ClusterDirectory directory) {
    Path settings = directory.clientSettings();
    Path stormYaml = given.stormYaml;
    return new ConfigSources(
        settings,
        stormYaml != null && Files.exists(stormYaml) ? stormYaml : null,
        List.of(),
        settings);
  }

  /** Only once no job runs from them. */
  void deleteOtherInstallations(ClusterDirectory directory) throws IOException {
    try (Stream<Path> copies = Files.list(directory.lib())) {
      for (Path copy : copies.toList()) {
        if (!copy.getFileName().toString().equals(installation)) {
          FileUtils.deleteDirectory(copy.toFile());
        }
      }
    }
  }

  MachineRecords machines(ClusterDirectory directory) {
    return new MachineRecords(storage(directory));
  }

  @Nullable Membership membership() {
    return among == null ? null : among.membership();
  }

  boolean runsMaster() {
    return among == null || among.membership().runsMaster();
  }

  String host() {
    return among == null ? LOOPBACK : among.membership().host();
  }

  /** Those of this machine's TaskManagers that should run, as Flink knows them. */
  List<String> taskManagerIds(boolean isDrained) {
    return daemons.stream()
        .filter(daemon -> daemon.runsWorkers() && !isDrained)
        .map(daemon -> among == null ? daemon.name() : among.membership().idOf(daemon.name()))
        .toList();
  }

  String serverAddress() {
    return (among == null ? List.of(LOOPBACK) : among.membership().masters())
        .stream().map(host -> host + ":" + ports.server()).collect(joining(", "));
  }

  RestAddress flinkAddress() {
    if (among != null) {
      return RestAddress.ofLeader(among.flinkOptions(), among.zooKeeperProperties());
    }
    Map<String, String> options = new HashMap<>(flinkOptions);
    options.put("rest.address", LOOPBACK + ":" + ports.flink());
    return RestAddress.of(options);
  }
}
