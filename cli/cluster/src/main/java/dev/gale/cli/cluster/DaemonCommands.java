package dev.gale.cli.cluster;

import static java.util.stream.Collectors.joining;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.gale.bridge.GarbageCollector;
import dev.gale.bridge.cluster.Machine;
import dev.gale.cli.cluster.ClusterPlan.Daemon;
import dev.gale.cli.cluster.machines.MachineSetup;
import dev.gale.flink.guard.RestGuard;
import dev.gale.guard.MaskedLogs;
import dev.gale.process.parent.JvmFlags;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command lines and config files of a cluster's processes.
 *
 * @param machine null for a cluster on one machine
 */
record DaemonCommands(
    ClusterDirectory directory,
    String clusterId,
    Installation jars,
    @Nullable MachineSetup machine) {
  static final String JOB_MANAGER = "jobmanager";
  static final String TASK_MANAGER = "taskmanager-";
  static final String SERVER = "server";

  /** Inside each working directory. */
  static final String TEMPORARY_FOLDER = "tmp";

  private static final String LOG_CONFIG = "log4j2.properties";

  /** For processes that handle no tuples. */
  private static final String FIRST_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

  /** Each of Flink's actor systems would wake a hundred times a second. */
  private static final String SLOW_TICK = "-Dpekko.scheduler.tick-duration=50ms";

  private static final boolean CAN_TRIM_NATIVE_HEAP = canTrimNativeHeap();

  /** Writes the config files, and returns the daemons in the order in which they start. */
  List<Daemon> prepare(ClusterPlan.Ports ports, FlinkSetup flink, StartOptions options)
      throws IOException {
    // JSON is YAML, with no doubt about quoting.
    ClusterDirectory.replace(
        directory.conf().resolve("config.yaml"),
        ClusterPlan.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(flink.options()));
    MaskedLogs.writeConfig(DaemonCommands.class, directory.conf().resolve(LOG_CONFIG));
    List<Daemon> daemons = new ArrayList<>();
    if (machine == null || machine.membership().runsZooKeeper()) {
      daemons.add(zooKeeper(ports));
    }
    boolean isMaster = machine == null || machine.membership().runsMaster();
    if (isMaster) {
      daemons.add(jobManager(flink));
    }
    for (int i = 1; i <= options.taskManagerCount(); i++) {
      daemons.add(taskManager(i, flink));
    }
    if (isMaster) {
      daemons.add(server(ports, options));
    }
    return daemons;
  }

  List<String> supervisor() {
    List<String> command = java(Processes.SUPERVISOR, List.of());
    command.add(FIRST_COMPILER_ONLY);
    command.addAll(
        List.of(
            "-Xms4m", "-Xmx64m", "-cp", jars.launcher().toString(), Supervisor.class.getName()));
    command.add(directory.galeDir().toString());
    return command;
  }

  private Daemon zooKeeper(ClusterPlan.Ports ports) throws IOException {
    Path config = directory.conf().resolve("zookeeper.properties");
    Properties properties = new Properties();
    properties.put("dataDir", directory.fromProcess(directory.zooKeeper()));
    properties.put("tickTime", "1000");
    properties.put("maxSessionTimeout", "120000");
    properties.put("maxClientCnxns", "0");
    properties.put("autopurge.purgeInterval", "1");
    properties.put("preAllocSize", "1024");
    properties.put("admin.enableServer", "false");
    if (machine == null) {
      properties.put("clientPortAddress", ClusterPlan.LOOPBACK);
      properties.put("clientPort", String.valueOf(ports.zooKeeper()));
    } else {
      properties.putAll(machine.zooKeeper().serverProperties());
      ClusterDirectory.replace(
          directory.zooKeeper().resolve("myid"), machine.zooKeeper().serverId() + "\n");
    }
    try (OutputStream file = Files.newOutputStream(config)) {
      properties.store(file, null);
    }
    List<String> command = logged("zookeeper", jars.zooKeeperJars(), List.of());
    command.add(FIRST_COMPILER_ONLY);
    command.add("-Xmx512m");
    command.add("org.apache.storm.shade.org.apache.zookeeper.server.quorum.QuorumPeerMain");
    command.add(directory.fromProcess(config));
    return new Daemon("zookeeper", command);
  }

  private Daemon jobManager(FlinkSetup flink) throws IOException {
    List<Path> classPath = new ArrayList<>(jars.flinkJars());
    classPath.add(RestGuard.writeJarIn(jars.root()));
    List<String> usersFlags = flink.jvmFlags("jobmanager");
    List<String> command = logged(JOB_MANAGER, classPath, usersFlags);
    command.addAll(compilerOfMasters());
    command.addAll(List.of(SLOW_TICK, "-Xmx" + flink.jobManagerHeapBytes()));
    command.add(inFile("jobmanager", usersFlags));
    command.add("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    command.addAll(List.of("--configDir", directory.conf().toString()));
    return new Daemon(JOB_MANAGER, command);
  }

  private Daemon taskManager(int number, FlinkSetup flink) throws IOException {
    String name = TASK_MANAGER + number;
    List<String> usersFlags = flink.jvmFlags("taskmanager");
    List<String> command = logged(name, jars.flinkJars(), usersFlags);
    long heap = flink.taskManager().getJvmHeapMemorySize().getBytes();
    long direct = flink.taskManager().getJvmDirectMemorySize().getBytes();
    // Frames on their way to a worker pass through direct memory too.
    command.addAll(List.of("-Xmx" + heap, "-XX:MaxDirectMemorySize=" + (heap + direct)));
    command.add(SLOW_TICK);
    command.add(JvmFlags.TLS_WITH_ANY_HOST);
    command.add(inFile("taskmanager", usersFlags));
    command.add("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    command.addAll(List.of("--configDir", directory.conf().toString()));
    String id = machine == null ? name : machine.membership().idOf(name);
    command.addAll(List.of("-D", "taskmanager.resource-id=" + id));
    if (machine != null) {
      MachineSetup.taskManagerOptions(number)
          .forEach((key, port) -> command.addAll(List.of("-D", key + "=" + port)));
    }
    return new Daemon(name, command);
  }

  /** The argument that stands for flags which may be secret. */
  private String inFile(String role, List<String> usersFlags) throws IOException {
    List<String> flags = new ArrayList<>();
    if (machine != null) {
      machine
          .zooKeeper()
          .clientProperties()
          .forEach((key, value) -> flags.add("-D" + key + "=" + value));
    }
    flags.addAll(usersFlags);
    Path file = directory.conf().resolve(role + ".flags");
    ClusterDirectory.replace(file, JvmFlags.asArgumentFile(flags));
    return "@" + directory.fromProcess(file);
  }

  private Daemon server(ClusterPlan.Ports ports, StartOptions options) {
    List<String> command = daemon(SERVER, List.of());
    command.addAll(compilerOfMasters());
    command.add("-Dgale.dir=" + directory.galeDir());
    command.add("-Dgale.home=" + System.getProperty("gale.home"));
    command.add("-Dgale.scratch=" + directory.work().resolve(SERVER));
    command.add("-Dgale.platform=" + jars.platformList());
    command.add("-Dgale.legacy=" + jars.legacy());
    command.add("-Dgale.web=" + jars.webJar());
    // The jars may be those of an earlier release, which knows cluster-direct only by this name.
    command.addAll(List.of("-jar", jars.launcher().toString(), "server", "--target", "local"));
    Map<String, Object> settings = new TreeMap<>();
    if (machine == null) {
      settings.put("nimbus.thrift.port", ports.server());
    } else {
      settings.putAll(machine.nimbus().serverSettings());
      settings.putAll(machine.zooKeeper().serverSettings());
    }
    if (Objects.equals(options.serverPort, 0)) {
      settings.put("ui.port", 0);
    }
    ClusterPlan.DrpcPorts drpc = ports.drpc();
    if (drpc != null) {
      settings.put(ClusterPlan.DrpcPorts.CALLERS, drpc.callers());
      settings.put(ClusterPlan.DrpcPorts.TOPOLOGIES, drpc.topologies());
      settings.put(ClusterPlan.DrpcPorts.HTTP, drpc.http());
    } else if (machine == null || !machine.nimbus().servesDrpc()) {
      command.add("--no-drpc");
    }
    settings.forEach(
        (key, value) ->
            command.addAll(List.of("-c", key + "=" + ClusterPlan.JSON.valueToTree(value))));
    addFile(command, "--config", options.stormYaml);
    addFile(command, "--override", options.override);
    return new Daemon(SERVER, command);
  }

  /** Between machines they pass on each job's jar in TLS, which only the second makes fast. */
  private List<String> compilerOfMasters() {
    return machine == null ? List.of(FIRST_COMPILER_ONLY) : List.of();
  }

  private static void addFile(List<String> command, String flag, @Nullable Path file) {
    if (file != null) {
      command.addAll(List.of(flag, file.toAbsolutePath().toString()));
    }
  }

  private List<String> logged(String name, List<Path> classPath, List<String> usersFlags) {
    List<String> command = daemon(name, usersFlags);
    command.add("-Dlog.file=" + directory.fromProcess(directory.logs().resolve(name + ".log")));
    command.add(
        "-Dlog4j2.configurationFile="
            + directory.fromProcess(directory.conf().resolve(LOG_CONFIG)));
    // One context for every class loader, so that no job's loader is kept alive by its own.
    command.add(
        "-Dlog4j2.contextSelector=org.apache.logging.log4j.core.selector.BasicContextSelector");
    command.add("-cp");
    command.add(
        classPath.stream().map(directory::fromProcess).collect(joining(File.pathSeparator)));
    return command;
  }

  private List<String> daemon(String name, List<String> usersFlags) {
    List<String> command = java(name, usersFlags);
    if (machine != null) {
      command.add("-D" + Machine.NAME_PROPERTY + "=" + machine.membership().host());
    }
    command.add("-Djava.io.tmpdir=" + directory.work().resolve(name).resolve(TEMPORARY_FOLDER));
    command.add(
        "-XX:ErrorFile=" + directory.fromProcess(directory.logs().resolve(name + "-crash-%p.log")));
    return command;
  }

  /** This JVM, with the flags of bin/gale that every process of Gale needs. */
  private List<String> java(String name, List<String> usersFlags) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add(Processes.mark(clusterId, name));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            flag -> flag.matches("(--add-opens=|-Dfile.encoding=|-Dsun.misc.|-XX:-UsePerfData).*"))
        .forEach(command::add);
    command.addAll(JvmFlags.FRUGAL);
    if (CAN_TRIM_NATIVE_HEAP) {
      command.add(JvmFlags.TRIM_NATIVE_HEAP);
    }
    command.addAll(List.of("-XX:MinHeapFreeRatio=20", "-XX:MaxHeapFreeRatio=40"));
    Stream<String> fromEnvironment =
        JvmFlags.VARIABLES.stream().map(System::getenv).filter(Objects::nonNull);
    if (!GarbageCollector.isChosenIn(
        Stream.concat(usersFlags.stream(), fromEnvironment).toList())) {
      command.add("-XX:+UseSerialGC"); // It grows a heap the least, and no daemon keeps much there.
    }
    return command;
  }

  private static boolean canTrimNativeHeap() {
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .getVMOption("TrimNativeHeapInterval");
      return true;
    } catch (IllegalArgumentException noSuchFlag) {
      return false;
    }
  }
}
