package dev.gale.localmode;

import dev.gale.client.ClientRoute;
import dev.gale.client.LocalClusterHost;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.NimbusServer;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.shade.com.google.common.io.Closer;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Time;

/** All that runs behind one LocalCluster. */
public final class LocalServices implements AutoCloseable {
  /** Where Storm's local mode departs from the cluster's config. */
  private static final Map<String, Object> LOCAL_MODE =
      Map.of(
          Config.STORM_CLUSTER_MODE,
          "local",
          Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS,
          true,
          Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
          false,
          Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS,
          50,
          Config.TOPOLOGY_MIN_REPLICATION_COUNT,
          1);

  /** Ends the last that started first. */
  private final Closer running = Closer.create();

  private final Map<String, Object> conf = new HashMap<>(ConfigUtils.readStormConfig());
  private final GaleNimbus nimbus;
  private final OptionalInt thriftPort;

  /** Leaves nothing running if it fails. */
  public LocalServices(Map<String, Object> daemonConf, boolean simulatesTime, boolean servesThrift)
      throws IOException {
    try {
      if (simulatesTime) {
        running.register(new Time.SimulatedTime()::close);
      }
      conf.putAll(LOCAL_MODE);
      if (!daemonConf.containsKey(Config.STORM_ZOOKEEPER_SERVERS)) {
        TemporaryZooKeeper zooKeeper = running.register(new TemporaryZooKeeper());
        conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of("127.0.0.1"));
        conf.put(Config.STORM_ZOOKEEPER_PORT, zooKeeper.getPort()); // A Long, which users cast to.
      }
      conf.putAll(daemonConf);
      LocalClusterHost.Instance instance = LocalClusterHost.find().open(conf);
      running.register(instance.flink());
      nimbus = instance.nimbus();
      running.register(nimbus::close);
      thriftPort = servesThrift ? OptionalInt.of(serveThrift(nimbus)) : OptionalInt.empty();
    } catch (IOException | RuntimeException e) {
      try (running) {
        throw e;
      }
    }
  }

  private int serveThrift(GaleNimbus served) {
    NimbusServer server = NimbusServer.startLocal(served, conf);
    running.register(server::close);
    return server.port();
  }

  /** Until this is closed, StormSubmitter and NimbusClient reach {@code cluster}. */
  public void routeClientsTo(Nimbus.Iface cluster) {
    running.register(ClientRoute.NIMBUS.leadTo(cluster));
  }

  public Nimbus.Iface nimbus() {
    return nimbus;
  }

  /** A copy. */
  public Map<String, Object> conf() {
    return new HashMap<>(conf);
  }

  public OptionalInt thriftPort() {
    return thriftPort;
  }

  /** Returns once the spouts and bolts have closed. A second call does nothing. */
  @Override
  public synchronized void close() throws IOException {
    running.close();
  }
}
