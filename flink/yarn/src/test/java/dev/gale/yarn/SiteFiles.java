package dev.gale.yarn;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The config of a Hadoop with two nodes, neither of which holds all of a topology, on free loopback
 * ports.
 */
final class SiteFiles {
  static final String CONTAINER_LOGS = "container-logs";

  static final String ZOOKEEPER = "hadoop.zk.address";

  /** The setting on the command line that tells NodeManagers apart. */
  static final String NODE = "node";

  private static final String LOG_CONFIG =
      """
      log4j.rootLogger=INFO,console
      log4j.appender.console=org.apache.log4j.ConsoleAppender
      log4j.appender.console.layout=org.apache.log4j.PatternLayout
      log4j.appender.console.layout.ConversionPattern=%d %-5p %c{1}: %m%n
      """;

  /** Each is held until all are chosen, so that none comes twice. */
  private final List<ServerSocket> ports = new ArrayList<>();

  private final Path data;

  private SiteFiles(Path data) {
    this.data = data;
  }

  /** Returns the same settings for a client. */
  static YarnConfiguration write(Path folder, Path data, Map<String, String> more)
      throws IOException {
    SiteFiles site = new SiteFiles(data);
    YarnConfiguration client = new YarnConfiguration();
    for (var file :
        Map.of("core", site.core(), "hdfs", site.hdfs(), "yarn", site.yarn()).entrySet()) {
      more.forEach(file.getValue()::set);
      client.addResource(save(file.getValue(), folder.resolve(file.getKey() + "-site.xml")));
    }
    save(queues(), folder.resolve("capacity-scheduler.xml"));
    Files.writeString(folder.resolve("log4j.properties"), LOG_CONFIG);
    for (ServerSocket port : site.ports) {
      port.close();
    }
    return client;
  }

  static org.apache.hadoop.fs.Path save(Configuration settings, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.writeXml(out);
    }
    return new org.apache.hadoop.fs.Path(file.toUri());
  }

  private String freeAddress() throws IOException {
    ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    ports.add(port);
    return "127.0.0.1:" + port.getLocalPort();
  }

  private Configuration core() throws IOException {
    Configuration core = new Configuration(false);
    core.set("fs.defaultFS", "hdfs://" + freeAddress());
    core.set(ZOOKEEPER, freeAddress());
    core.set("hadoop.tmp.dir", data.resolve("data").toString());
    core.set("hadoop.http.filter.initializers", "");
    return core;
  }

  private Configuration hdfs() {
    Configuration hdfs = new Configuration(false);
    for (String port :
        List.of(
            "namenode.http-address",
            "datanode.address",
            "datanode.ipc.address",
            "datanode.http.address")) {
      hdfs.set("dfs." + port, "127.0.0.1:0");
    }
    hdfs.set("dfs.datanode.hostname", "127.0.0.1");
    hdfs.setInt("dfs.replication", 1);
    // The client would sleep 400 ms after most of the files that it uploads.
    hdfs.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 50);
    hdfs.setInt("dfs.client.block.write.locateFollowingBlock.retries", 15);
    return hdfs;
  }

  private Configuration yarn() throws IOException {
    Configuration yarn = new Configuration(false);
    for (String port : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
      yarn.set("yarn.resourcemanager." + port + "address", freeAddress());
    }
    for (String port : List.of("", "localizer.", "webapp.")) {
      yarn.set("yarn.nodemanager." + port + "address", "127.0.0.1:0");
    }
    yarn.set("yarn.resourcemanager.hostname", "127.0.0.1");
    yarn.set("yarn.nodemanager.hostname", "127.0.0.1");
    // As on most clusters, containers get all of Hadoop's own jars.
    yarn.set(
        "yarn.application.classpath",
        "$HADOOP_CONF_DIR,"
            + Files.readString(HadoopServers.SERVER_JARS).replace(File.pathSeparator, ","));
    yarn.set("yarn.nodemanager.local-dirs", data.resolve("node-${" + NODE + "}").toString());
    yarn.setInt("yarn.scheduler.minimum-allocation-mb", 128);
    yarn.setInt("yarn.scheduler.maximum-allocation-mb", 2560);
    yarn.set("yarn.nodemanager.log-dirs", data.resolve(CONTAINER_LOGS).toString());
    yarn.setInt("yarn.nodemanager.resource.memory-mb", 2560);
    yarn.setInt("yarn.nodemanager.resource.cpu-vcores", 16);
    yarn.setBoolean("yarn.nodemanager.vmem-check-enabled", false);
    yarn.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
    return yarn;
  }

  /** "narrow" holds a JobManager but no worker, and "shut" not even that. */
  private static Configuration queues() {
    Configuration queues = new Configuration(false);
    String prefix = "yarn.scheduler.capacity.";
    queues.set(prefix + "maximum-am-resource-percent", "1");
    queues.set(prefix + "root.queues", "default,narrow,shut");
    queues.set(prefix + "root.default.capacity", "70");
    queues.set(prefix + "root.narrow.capacity", "30");
    queues.set(prefix + "root.narrow.maximum-capacity", "30");
    queues.set(prefix + "root.shut.capacity", "0");
    queues.set(prefix + "root.shut.maximum-capacity", "0");
    queues.set(prefix + "root.shut.maximum-applications", "10");
    return queues;
  }
}
