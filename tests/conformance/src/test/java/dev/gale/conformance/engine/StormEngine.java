package dev.gale.conformance.engine;

import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.utils.DRPCClient;

/** Real Storm, the judge of what the suite expects. */
final class StormEngine implements Engine {
  private static final int DEADLINE_SECS = 600;

  private final LoopbackZooKeeper zooKeeper;
  private final LocalCluster cluster;

  /** As under {@code storm local}: in local mode, results go back to no other server. */
  private final DRPCClient.LocalOverride drpc = new DRPCClient.LocalOverride(new LocalDRPC());

  StormEngine(Path directory) throws Exception {
    TimerExitGuard.install();
    MissingFilesAsStormExpects.install();
    // LocalCluster's own ZooKeeper would listen on every interface.
    zooKeeper = LoopbackZooKeeper.start(directory.resolve("zookeeper"), 0);

    cluster =
        new LocalCluster.Builder()
            .withSupervisors(1)
            .withPortsPerSupervisor(48)
            .withDaemonConf(daemonConf())
            .build();
  }

  private Map<String, Object> daemonConf() {
    Map<String, Object> conf = new HashMap<>(ClusterSettings.STORM_YAML);
    conf.putAll(zooKeeper.settings());
    conf.put(Config.STORM_LOCAL_HOSTNAME, "localhost");

    // As on a real cluster, where LocalCluster differs.
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    conf.put(Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS, false);

    // Exact counts, and news that travels quickly.
    conf.put(Config.TOPOLOGY_STATS_SAMPLE_RATE, 1.0);
    conf.put(Config.EXECUTOR_METRICS_FREQUENCY_SECS, 1);
    conf.put(Config.TASK_REFRESH_POLL_SECS, 1);
    conf.put(Config.TASK_CREDENTIALS_POLL_SECS, 1);
    conf.put(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1);

    // Tidying up can delete the files of a topology that is just starting, and then halts the JVM.
    conf.put(DaemonConfig.SUPERVISOR_LOCALIZER_CACHE_CLEANUP_INTERVAL_MS, Integer.MAX_VALUE);
    conf.put(DaemonConfig.SUPERVISOR_LOCALIZER_UPDATE_BLOB_INTERVAL_SECS, 86_400);
    conf.put(DaemonConfig.NIMBUS_TOPOLOGY_BLOBSTORE_DELETION_DELAY_MS, Integer.MAX_VALUE);

    // A busy machine must not look like a dead worker.
    conf.put(Config.STORM_ZOOKEEPER_SESSION_TIMEOUT, 200_000);
    conf.put(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, DEADLINE_SECS);
    conf.put(DaemonConfig.NIMBUS_TASK_TIMEOUT_SECS, DEADLINE_SECS);
    return conf;
  }

  @Override
  public Nimbus.Iface nimbus() {
    // LocalCluster passes on only some of the calls.
    return cluster.getNimbus();
  }

  @Override
  public int defaultWorkers() {
    return 1;
  }

  @Override
  public void close() throws IOException {
    try (drpc) {
      cluster.close();
    } catch (Exception e) {
      throw new IOException("Storm's LocalCluster did not stop", e);
    } finally {
      zooKeeper.close();
    }
  }
}
