package dev.gale.yarn;

import dev.gale.application.Failures;
import dev.gale.bridge.ClusterException;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.security.SecurityConfiguration;
import org.apache.flink.runtime.security.modules.HadoopModule;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** The user's Hadoop, as this client is configured and logged in to it. */
record Hadoop(YarnConfiguration config) {
  private static final String DEFAULT_STORAGE = ".gale/yarn";

  /** For the client only. Hadoop would retry for a quarter of an hour. */
  private static final Map<String, String> CLIENT_SETTINGS =
      Map.of(
          "ipc.client.connect.max.retries", "1",
          "ipc.client.connect.max.retries.on.timeouts", "0",
          "ipc.client.connect.timeout", "5000",
          "ipc.client.rpc-timeout.ms", "30000",
          "dfs.client.failover.max.attempts", "4",
          "yarn.client.failover-max-attempts", "6",
          "yarn.resourcemanager.connect.max-wait.ms", "3000",
          "yarn.resourcemanager.connect.retry-interval.ms", "1000",
          // A deployment that is interrupted deletes its files while the JVM shuts down.
          "fs.automatic.close", "false",
          // Flink closes the file system that it uploads to, which other deployments may be using.
          "fs.hdfs.impl.disable.cache", "true");

  /** Reads the site files, logs in with Kerberos if they ask for it, and tells Flink of both. */
  static Hadoop logIn(Map<String, String> flinkOptions, Map<String, String> environment)
      throws Exception {
    java.nio.file.Path folder = configFolder(environment);
    YarnConfiguration config = new YarnConfiguration();
    Stream.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml")
        .map(folder::resolve)
        .filter(Files::exists)
        .forEach(file -> config.addResource(new Path(file.toUri())));

    Configuration flink = new Configuration();
    CLIENT_SETTINGS.forEach((key, value) -> flink.setString("flink.hadoop." + key, value));
    flink.addAll(Configuration.fromMap(flinkOptions));
    flink
        .toMap()
        .forEach(
            (key, value) -> {
              if (key.startsWith("flink.hadoop.") || key.startsWith("flink.yarn.")) {
                config.set(key.replaceFirst("flink\\.(hadoop\\.)?", ""), value);
              }
            });

    new HadoopModule(new SecurityConfiguration(flink), config).install();
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    if (UserGroupInformation.isSecurityEnabled()
        && !user.hasKerberosCredentials()
        && user.getTokens().isEmpty()) {
      throw new ClusterException(
          "This Hadoop uses Kerberos, and you are not logged in. Run kinit, or give the Flink options security.kerberos.login.keytab and security.kerberos.login.principal.",
          null);
    }
    org.apache.flink.core.fs.FileSystem.initialize(
        flink, PluginUtils.createPluginManagerFromRootFolder(flink));
    return new Hadoop(config);
  }

  private static java.nio.file.Path configFolder(Map<String, String> environment) {
    String folder = environment.getOrDefault("HADOOP_CONF_DIR", "");
    if (folder.isEmpty()) {
      throw new ClusterException(
          "HADOOP_CONF_DIR is not set. Set it to the folder that holds your cluster's core-site.xml and yarn-site.xml.",
          null);
    }
    java.nio.file.Path path = java.nio.file.Path.of(folder);
    if (!Files.isRegularFile(path.resolve("yarn-site.xml"))) {
      throw new ClusterException(
          "HADOOP_CONF_DIR is " + folder + ", which holds no yarn-site.xml.", null);
    }
    return path;
  }

  /** Several where the ResourceManager is highly available. */
  private List<InetSocketAddress> resourceManagers() {
    if (!HAUtil.isHAEnabled(config)) {
      return List.of(addressIn(config));
    }
    return HAUtil.getRMHAIds(config).stream()
        .map(
            id -> {
              YarnConfiguration one = new YarnConfiguration(config);
              one.set(YarnConfiguration.RM_HA_ID, id);
              return addressIn(one);
            })
        .toList();
  }

  private static InetSocketAddress addressIn(YarnConfiguration config) {
    return config.getSocketAddr(
        YarnConfiguration.RM_ADDRESS,
        YarnConfiguration.DEFAULT_RM_ADDRESS,
        YarnConfiguration.DEFAULT_RM_PORT);
  }

  String resourceManagerName() {
    return resourceManagers().stream()
        .map(address -> address.getHostString() + ":" + address.getPort())
        .collect(Collectors.joining(" or "));
  }

  /** A ResourceManager on loopback has no nodes on other hosts. */
  boolean isOneHost() {
    return resourceManagers().stream()
        .allMatch(address -> !address.isUnresolved() && address.getAddress().isLoopbackAddress());
  }

  /** The one that the ResourceManager uses, unless that needs TLS. */
  @Nullable String zooKeeper() {
    String quorum =
        config.getTrimmed(
            YarnConfiguration.RM_ZK_ADDRESS, config.getTrimmed("hadoop.zk.address", ""));
    boolean needsTls = config.getBoolean(YarnConfiguration.RM_ZK_CLIENT_SSL_ENABLED, false);
    return quorum.isEmpty() || needsTls ? null : quorum;
  }

  /** The tokens that a ticket buys expire, and only a keytab lets the JobManager get new ones. */
  void requireLastingLogin(Configuration options) {
    if (SecurityUtil.getAuthenticationMethod(config)
            == UserGroupInformation.AuthenticationMethod.KERBEROS
        && !options.contains(SecurityOptions.KERBEROS_LOGIN_KEYTAB)) {
      throw new ClusterException(
          "This Hadoop uses Kerberos, and a login from a ticket runs out, often after a day. Checkpoints would then fail and acks stop. Give the Flink options security.kerberos.login.keytab and security.kerberos.login.principal.",
          null);
    }
  }

  /** Creates the folder for this user alone, unless it exists. */
  FlinkStorage openStorage(@Nullable String chosen) {
    Path folder = new Path(Objects.requireNonNullElse(chosen, DEFAULT_STORAGE));
    return Failures.attempt(
        "Cannot use %s for gale.storage.dir (fs.defaultFS is %s)"
            .formatted(folder, FileSystem.getDefaultUri(config)),
        () -> {
          FileSystem files = folder.getFileSystem(config);
          Path root = folder.makeQualified(files.getUri(), files.getHomeDirectory());
          if (chosen == null && "file".equals(root.toUri().getScheme()) && !isOneHost()) {
            throw new IOException("other hosts cannot reach it. Name a shared folder.");
          }
          if (!files.exists(root)) {
            FileSystem.mkdirs(files, root, new FsPermission("700"));
          }
          FlinkStorage storage = new FlinkStorage(root.toString());
          // Flink loads a file system on first use, from the context loader.
          storage.list("jobs");
          return storage;
        });
  }
}
