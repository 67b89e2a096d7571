package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.cli.cluster.ClusterPlan.Ports;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineSetup;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.HadoopFiles;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out what this machine runs, and writes the files that its daemons read. */
record ClusterPlanner(ClusterDirectory directory, Consumer<String> progress) {
  private static final int MAX_TASK_MANAGERS = 64;

  /**
   * The result is not stored yet.
   *
   * @param before the plan of a cluster that was not stopped, whose topologies must come back
   * @param isRunning whether that one's daemons still hold their ports
   */
  ClusterPlan prepare(StartOptions options, @Nullable ClusterPlan before, boolean isRunning)
      throws IOException {
    StartOptions given = before == null ? options : options.over(before.optionsToResume());
    given.anchorFiles(GaleDirectory.required());
    ServerSettings server = ServerSettings.read(given);
    MachineSetup machine = server.machine();
    check(given, machine);
    TargetChoice configured = machine == null ? server.forCluster(progress) : server.target();
    StartOptions fromFile = new StartOptions();
    fromFile.flinkOptions.putAll(configured.flinkOptions());
    StartOptions all = given.over(fromFile);

    // Under the same id, Flink recovers the topologies that ran before.
    String id =
        machine != null
            ? checkedIdOf(machine, all)
            : before == null ? UUID.randomUUID().toString() : before.id();
    if (before != null) {
      checkSameCluster(before, id, configured.storageDir(), machine);
    }
    if (machine == null && configured.storageDir() != null) {
      // A machine that lacks its keys must not become a second cluster on that storage.
      new MachineRecords(NamedStorage.open(configured.storageDir(), all.flinkOptions))
          .requireNoClaimButBy(null);
    }
    Ports ports = PortChoice.of(all, server, before == null ? null : before.ports(), isRunning);
    FlinkSetup flink =
        FlinkSetup.of(
            directory, id, ports, all, machine == null ? Map.of() : machine.flinkOptions());
    if (machine == null) {
      server.warnOfOtherPorts(ports, progress);
    }

    Installation jars = Installation.copyOwn(directory.lib());
    jars.addForFlink(new HadoopFiles(configured.storageDir(), all.flinkOptions).clientJars());
    DaemonCommands daemons = new DaemonCommands(directory, id, jars, machine);
    return new ClusterPlan(
        ClusterPlan.VERSION,
        id,
        ports,
        given,
        all.flinkOptions,
        configured.storageDir(),
        daemons.prepare(ports, flink, all),
        jars.root().getFileName().toString(),
        machine == null
            ? null
            : new ClusterPlan.Among(
                machine.membership(),
                machine.nimbus().clientSettings(),
                flink.options(),
                machine.zooKeeper().clientProperties()));
  }

  private void check(StartOptions given, @Nullable MachineSetup machine) {
    int least =
        machine != null && machine.membership().required().contains(machine.membership().host())
            ? 0
            : 1;
    int most = machine == null ? MAX_TASK_MANAGERS : MachineSetup.MAX_TASK_MANAGERS;
    if (given.taskManagerCount() < least || given.taskManagerCount() > most) {
      throw new RefusedException("--taskmanagers must be from %d to %d.".formatted(least, most));
    }
    if (directory.root().toString().matches(".*[:,\\\\].*")) {
      throw new RefusedException(
          "Flink cannot work in %s, whose name has a colon, comma or backslash. Set GALE_DIR to another folder."
              .formatted(directory.galeDir()));
    }
    if (machine != null && given.serverPort != null) {
      throw new RefusedException(
          "All masters take the same port, so set nimbus.thrift.tls.port in storm.yaml instead of --port.");
    }
    if (machine == null && given.host != null) {
      throw new RefusedException(
          "--host is for a cluster of several machines, and there is no 'keys' folder beside storm.yaml. Make it once with 'gale cluster init', and copy it to each machine.");
    }
  }

  private static String checkedIdOf(MachineSetup machine, StartOptions all) throws IOException {
    machine.keys().requirePrivate();
    String id = machine.keys().clusterId();
    var records = new MachineRecords(NamedStorage.open(machine.storageDir(), all.flinkOptions));
    records.requireClaimBy(id);
    records.moveToZooKeeper(machine.zooKeeper().servers());
    return id;
  }

  private void checkSameCluster(
      ClusterPlan before, String id, @Nullable String storageDir, @Nullable MachineSetup machine) {
    if (!before.id().equals(id) || (before.membership() == null) != (machine == null)) {
      throw new RefusedException(
          "This machine belongs to another cluster than the keys beside storm.yaml say. Leave that one with 'gale cluster stop', or use another GALE_DIR.");
    }
    if (!Objects.equals(before.storageDir(), storageDir)) {
      throw new RefusedException(
          "gale.storage.dir has changed, but the topologies that come back need %s. Change it back, or drop them with 'gale cluster stop'."
              .formatted(before.storage(directory).root()));
    }
  }
}
