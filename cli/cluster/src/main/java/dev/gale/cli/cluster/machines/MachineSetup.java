package dev.gale.cli.cluster.machines;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.flink.storage.FlinkStorage;
import dev.gale.guard.Keytool;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one machine of several runs with, as the shared storm.yaml and keys decide it. */
public record MachineSetup(
    SharedSettings settings, Membership membership, ClusterKeys keys, String storageDir) {
  public static final int REST_PORT = 6120;

  /** Their ports end before ZooKeeper's. */
  public static final int MAX_TASK_MANAGERS = 16;

  private static final String JOB_MANAGER_PORT = "6121";
  private static final String BLOB_PORT = "6122";
  private static final String METRICS_PORT = "6123";
  private static final int FIRST_TASK_MANAGER_PORT = 6124;

  public static MachineSetup of(StormClient storm, ClusterKeys keys, @Nullable String host) {
    SharedSettings settings = new SharedSettings(storm.configured());
    Membership membership = Membership.of(settings, host);
    String storageDir = storm.target().storageDir();
    if (storageDir == null) {
      throw new RefusedException(
          "A cluster of several machines needs gale.storage.dir in storm.yaml: a folder that all of them mount, or an HDFS or S3 URI.");
    }
    return new MachineSetup(settings, membership, keys, storageDir);
  }

  public NimbusAccess nimbus() {
    return new NimbusAccess(settings, membership, keys);
  }

  public ZooKeeperAccess zooKeeper() {
    return new ZooKeeperAccess(settings, membership, keys);
  }

  /** In place of those for one machine. */
  public Map<String, String> flinkOptions() throws IOException {
    Map<String, String> options = new TreeMap<>(zooKeeper().flinkOptions());
    options.put("jobmanager.rpc.address", membership.host());
    options.put("jobmanager.bind-host", membership.bindAddress());
    options.put("taskmanager.host", membership.host());
    options.put("taskmanager.bind-host", membership.bindAddress());
    options.put("high-availability.jobmanager.port", JOB_MANAGER_PORT);
    options.put("blob.server.port", BLOB_PORT);
    options.put("metrics.internal.query-service.port", METRICS_PORT);
    options.put("rest.address", membership.host());
    options.put("rest.bind-address", membership.bindAddress());

    String recovery = FlinkStorage.asUri(storageDir) + "/recovery";
    options.put("high-availability.storageDir", recovery);
    options.put("execution.checkpointing.dir", recovery + "/checkpoints");

    for (String tls : List.of("security.ssl.internal.", "security.ssl.rest.")) {
      options.put(tls + "enabled", "true");
      options.put(tls + "key-password", Keytool.PASSWORD);
      for (String store : List.of("keystore", "truststore")) {
        options.put(tls + store, keys.machineStore().toString());
        options.put(tls + store + "-password", Keytool.PASSWORD);
      }
    }
    options.put("security.ssl.rest.authentication-enabled", "true");
    options.put("security.ssl.rest.verify-hostname", "false");
    return options;
  }

  /** The ports of this machine's TaskManager with that number, which counts from 1. */
  public static Map<String, Integer> taskManagerOptions(int number) {
    int first = FIRST_TASK_MANAGER_PORT + 3 * (number - 1);
    return Map.of(
        "taskmanager.rpc.port", first,
        "taskmanager.data.port", first + 1,
        "metrics.internal.query-service.port", first + 2);
  }
}
