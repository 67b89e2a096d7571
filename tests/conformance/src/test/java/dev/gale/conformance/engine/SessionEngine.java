package dev.gale.conformance.engine;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.flink.Target;
import dev.gale.flink.rest.RestApi;
import dev.gale.flink.session.SessionTarget;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.DrpcServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** Gale in this JVM, in front of an official Flink that has nothing of Gale installed. */
public final class SessionEngine implements MultiProcessEngine {
  private static final Path PLATFORM =
      Path.of("../../cli/platform/target/classpath").toAbsolutePath();

  private final Path directory;
  private final OfficialFlink flink;
  private final Cluster cluster;
  private final DrpcServer drpc = DrpcServer.start(ClusterSettings.FREE_DRPC_PORTS);
  private final GaleNimbus nimbus;
  private final NimbusClient.LocalOverride override;

  SessionEngine(Path directory, Path suiteJar) throws Exception {
    this.directory = directory;
    Map<String, Object> clusterConf = new HashMap<>(Utils.readDefaultConfig());
    clusterConf.putAll(ClusterSettings.STORM_YAML);
    clusterConf.putAll(drpc.settings());
    List<String> platform =
        Arrays.stream(Files.readString(PLATFORM).strip().split(File.pathSeparator, -1))
            .map(jar -> PLATFORM.resolveSibling(jar).toString())
            .toList();
    flink = new OfficialFlink(directory.resolve("flink"));
    clusterConf.putAll(flink.zooKeeperSettings());
    cluster = connect();
    ClassPath classPath = new ClassPath(platform, List.of(suiteJar.toString()));
    nimbus = new GaleNimbus(cluster, classPath, clusterConf, ClusterSettings.OVERRIDES);
    override = new NimbusClient.LocalOverride(nimbus);
  }

  /** A connection that knows only what Flink tells it, as a new {@code gale} command does. */
  public Cluster connect() {
    Map<String, String> options =
        Map.of(
            "rest.address",
            rest().address(),
            "execution.checkpointing.dir",
            "file://" + directory.resolve("checkpoints"));
    return new SessionTarget()
        .connect(new Target.Settings(options, null, directory, directory, step -> {}));
  }

  public Path recoveryFolderOf(String topology) {
    return flink
        .recoveryFolder()
        .resolve("default/blob")
        .resolve(jobPath(topology).replace("/jobs/", "job_"));
  }

  @Override
  public RestApi rest() {
    return flink.rest();
  }

  @Override
  public void killJobManager() throws IOException {
    flink.replaceJobManager();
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
    return 2;
  }

  @Override
  public void close() throws IOException {
    try (drpc;
        flink;
        cluster;
        nimbus) {
      override.close();
    } catch (Exception e) {
      throw new IOException("Gale did not stop", e);
    }
  }
}
