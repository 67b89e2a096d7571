package dev.gale.conformance.engine;

import dev.gale.bridge.ClassPath;
import dev.gale.flink.EmbeddedCluster;
import dev.gale.flink.rest.RestApi;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.DrpcServer;
import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** Gale on a Flink inside this JVM. */
public final class GaleEngine implements FlinkEngine {
  private final int taskManagers;
  private final LoopbackZooKeeper zooKeeper;
  private final EmbeddedCluster flink;
  private final DrpcServer drpc = DrpcServer.start(ClusterSettings.FREE_DRPC_PORTS);
  private final GaleNimbus nimbus;
  private final NimbusClient.LocalOverride override;

  GaleEngine(Path directory, int taskManagers, Map<String, String> flinkOptions)
      throws IOException {
    this.taskManagers = taskManagers;
    zooKeeper = LoopbackZooKeeper.start(directory.resolve("zookeeper"), 0);
    Map<String, Object> clusterConf = new HashMap<>(Utils.readDefaultConfig());
    clusterConf.putAll(ClusterSettings.STORM_YAML);
    clusterConf.putAll(drpc.settings());
    clusterConf.putAll(zooKeeper.settings());
    flink = EmbeddedCluster.start(directory, taskManagers, flinkOptions);
    nimbus = new GaleNimbus(flink, ClassPath.INHERITED, clusterConf, ClusterSettings.OVERRIDES);
    override = new NimbusClient.LocalOverride(nimbus);
  }

  @Override
  public RestApi rest() {
    return new RestApi(flink.webAddress().toString(), new Configuration());
  }

  @Override
  public Nimbus.Iface nimbus() {
    return nimbus;
  }

  @Override
  public Map<String, Object> drpcSettings() {
    return drpc.settings();
  }

  @Override
  public int defaultWorkers() {
    return taskManagers;
  }

  @Override
  public void close() throws IOException {
    try (drpc;
        zooKeeper;
        flink;
        nimbus) {
      override.close();
    } catch (Exception e) {
      throw new IOException("Gale did not stop", e);
    }
  }
}
