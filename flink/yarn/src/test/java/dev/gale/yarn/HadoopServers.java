package dev.gale.yarn;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * A NameNode, a DataNode, a ResourceManager, NodeManagers and ZooKeeper, each in a process of its
 * own. The connectors' tests use the first two.
 */
public final class HadoopServers implements AutoCloseable {
  static final Path SERVER_JARS = Path.of("../../tests/servers/hadoop/target/classpath");
  private static final String NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode";

  /** These JVMs do little, and share a small machine. */
  static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

  private final Path folder;
  private final List<String> javaOptions;
  private final Path configFolder;
  private final List<Process> servers = new ArrayList<>();
  private final YarnClient yarn = YarnClient.createYarnClient();
  private final YarnConfiguration config;

  public HadoopServers(Path folder) throws IOException {
    this(folder, Map.of(), List.of());
  }

  HadoopServers(Path folder, Map<String, String> settings, List<String> javaOptions)
      throws IOException {
    this.folder = folder;
    this.javaOptions = javaOptions;
    configFolder = Files.createDirectories(folder.resolve("conf"));
    config = SiteFiles.write(configFolder, folder, settings);
    // HDFS demands the folders of its web pages, which its jar lacks.
    for (String pages : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(configFolder.resolve("webapps").resolve(pages));
    }
  }

  /** For all of this JVM. */
  void logIn(String principal, Path keytab) throws IOException {
    UserGroupInformation.setConfiguration(config);
    UserGroupInformation.loginUserFromKeytab(principal, keytab.toString());
  }

  void start(int nodes) throws Exception {
    servers.add(java("org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"));
    launchHdfs();
    for (int node = 1; node <= nodes; node++) {
      servers.add(
          java(
              "org.apache.hadoop.yarn.server.nodemanager.NodeManager",
              "-D" + SiteFiles.NODE + "=" + node));
    }
    String zooKeeper =
        "clientPortAddress=127.0.0.1\nclientPort=%s\ndataDir=zookeeper\nadmin.enableServer=false";
    Path settings =
        Files.writeString(
            folder.resolve("zoo.cfg"),
            zooKeeper.formatted(config.get(SiteFiles.ZOOKEEPER).replaceFirst(".*:", "")));
    servers.add(java("org.apache.zookeeper.server.ZooKeeperServerMain", settings.toString()));
    yarn.init(config);
    yarn.start();
    awaitNode(() -> hasDataNode() && yarn.getNodeReports(NodeState.RUNNING).size() == nodes);
  }

  public void startHdfs() throws Exception {
    launchHdfs();
    awaitNode(this::hasDataNode);
  }

  private void launchHdfs() throws Exception {
    assertThat(java(NAME_NODE, "-format").waitFor()).as("formatting, logged in " + folder).isZero();
    servers.add(java(NAME_NODE));
    servers.add(java("org.apache.hadoop.hdfs.server.datanode.DataNode"));
  }

  private boolean hasDataNode() throws IOException {
    return hdfs().getDataNodeStats().length == 1;
  }

  private void awaitNode(Callable<Boolean> hasJoined) {
    await()
        .atMost(240, SECONDS)
        .pollInterval(1, SECONDS)
        .ignoreExceptionsInstanceOf(IOException.class)
        .failFast(
            "A server exited; see " + folder, () -> !servers.stream().allMatch(Process::isAlive))
        .until(hasJoined);
  }

  private Process java(String mainClass, String... args) throws IOException {
    String home = System.getProperty("java.home");
    List<String> command = new ArrayList<>(List.of(home + "/bin/java", "-Xmx400m"));
    command.addAll(QUICK_START);
    command.addAll(javaOptions);
    command.add("-XX:+UseSerialGC");
    command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    command.add("-Djava.io.tmpdir=" + Files.createTempDirectory(folder, "tmp"));
    command.add("-Dhadoop.log.dir=" + folder);
    command.add("-cp");
    command.add(configFolder + File.pathSeparator + Files.readString(SERVER_JARS));
    command.add(mainClass);
    command.addAll(List.of(args));
    Path log = folder.resolve(mainClass.replaceFirst(".*\\.", "") + servers.size() + ".log");
    ProcessBuilder server =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    server.environment().put("JAVA_HOME", home);
    server.environment().put("HADOOP_CONF_DIR", configFolder.toString());
    return server.start();
  }

  Path configFolder() {
    return configFolder;
  }

  Path containerLogs() {
    return folder.resolve(SiteFiles.CONTAINER_LOGS);
  }

  YarnClient yarn() {
    return yarn;
  }

  public DistributedFileSystem hdfs() throws IOException {
    return (DistributedFileSystem) FileSystem.get(config);
  }

  /** The servers, and the containers under them. */
  Stream<ProcessHandle> processes() {
    return servers.stream()
        .flatMap(server -> Stream.concat(Stream.of(server.toHandle()), server.descendants()));
  }

  @Override
  public void close() {
    yarn.stop();
    processes().toList().forEach(ProcessHandle::destroyForcibly);
    servers.forEach(server -> server.onExit().join());
  }
}
