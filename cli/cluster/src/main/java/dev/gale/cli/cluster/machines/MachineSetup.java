package dev.gale.cli.cluster.machines;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.guard.Keytool;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one machine of several runs with, as the shared storm.yaml and keys decide it. */
public record MachineSetup(
    SharedSettings settings, Membership membership, ClusterKeys keys, String storageDir) {
  private static final String JOB_MANAGER_PORT = "6121";
  private static final String BLOB_PORT = "6122";
  private static final String OTHER_PORTS = "6123-6179";

  public static MachineSetup of(StormClient storm, ClusterKeys keys, @Nullable String host) {
    SharedSettings settings = SharedSettings.of(storm);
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

  /**
   * In place of those for one machine. The REST port stays on loopback, since a standby JobManager
   * passes requests on to the leader.
   */
  public Map<String, String> flinkOptions() throws IOException {
    Map<String, String> options = new TreeMap<>(zooKeeper().flinkOptions());
    options.put("jobmanager.rpc.address", membership.host());
    options.put("jobmanager.bind-host", membership.bindAddress());
    options.put("taskmanager.host", membership.host());
    options.put("taskmanager.bind-host", membership.bindAddress());
    options.put("high-availability.jobmanager.port", JOB_MANAGER_PORT);
    options.put("blob.server.port", BLOB_PORT);
    options.put("taskmanager.rpc.port", OTHER_PORTS);
    options.put("taskmanager.data.bind-port", OTHER_PORTS);
    options.put("metrics.internal.query-service.port", OTHER_PORTS);

    String recovery = (storageDir.startsWith("/") ? "file://" : "") + storageDir + "/recovery";
    options.put("high-availability.storageDir", recovery);
    options.put("execution.checkpointing.dir", recovery + "/checkpoints");

    String tls = "security.ssl.internal.";
    options.put(tls + "enabled", "true");
    options.put(tls + "key-password", Keytool.PASSWORD);
    for (String store : List.of("keystore", "truststore")) {
      options.put(tls + store, keys.machineStore().toString());
      options.put(tls + store + "-password", Keytool.PASSWORD);
    }
    return options;
  }
}
