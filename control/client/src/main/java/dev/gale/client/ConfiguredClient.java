package dev.gale.client;

import static java.util.stream.Collectors.toMap;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.Explainer;
import dev.gale.bridge.client.JarLinker;
import dev.gale.bridge.client.LogRequest;
import dev.gale.bridge.client.Session;
import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.health.Verdict;
import dev.gale.config.GaleKeys;
import dev.gale.config.OperatorConfig;
import dev.gale.config.SettingSources;
import dev.gale.drpc.InProcessDrpc;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.nimbus.calls.HealthCall;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.lifecycle.StoredTopologies;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.server.DrpcServer;
import dev.gale.server.NimbusServer;
import dev.gale.server.UiApp;
import dev.gale.server.UiPermissions;
import dev.gale.server.UiPort;
import dev.gale.server.UiToken;
import dev.gale.zookeeper.SharedZooKeeper;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Stands in for Storm's launcher: sets up Storm's client classes, and gives them a Nimbus. */
public final class ConfiguredClient implements StormClient {

  /** Registered as a service. */
  public static final class Loader implements StormClient.Factory {
    @Override
    public StormClient configure(ClassPath classPath, ConfigSources sources, Path scratch) {
      OperatorConfig config = OperatorConfig.read(sources, Progress.CONSOLE::warn);
      try {
        config.publishToStorm(scratch);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      classPath.user().stream().findFirst().ifPresent(jar -> System.setProperty("storm.jar", jar));
      return new ConfiguredClient(classPath, config);
    }
  }

  private final ClassPath classPath;
  private final OperatorConfig config;
  private final CompletableFuture<UiApp.Backend> uiBackend = new CompletableFuture<>();

  private ConfiguredClient(ClassPath classPath, OperatorConfig config) {
    this.classPath = classPath;
    this.config = config;
  }

  @Override
  public TargetChoice target() {
    return config.target();
  }

  @Override
  public boolean printLog(LogRequest request) throws InterruptedException {
    return new LogPrinter(request).print();
  }

  @Override
  public boolean usesLocalCluster() {
    return config.usesLocalCluster();
  }

  @Override
  public String confValue(String key) {
    return NimbusConnection.asStormShows(config.all().get(key));
  }

  @Override
  public Map<String, String> configured() {
    return operatorsSettings().entrySet().stream()
        .collect(
            toMap(Map.Entry::getKey, entry -> NimbusConnection.asStormShows(entry.getValue())));
  }

  @Override
  public Map<String, String> rebalancesIn(Storage storage) {
    return new StoredTopologies(storage).rebalances();
  }

  @Override
  public Map<String, Verdict> verdictsOn(Cluster cluster) {
    HealthCheck health = new HealthCheck(Topologies.on(cluster));
    return Verdicts.byName(Verdicts.in(HealthCall.ask(health, HealthCall.ALL)));
  }

  @Override
  public void forget(Set<String> topologyIds, Storage storage) {
    new StoredTopologies(storage).delete(topologyIds);
  }

  @Override
  public Session openEmbedded(Cluster cluster, Path zooKeeperDir) throws IOException {
    SharedZooKeeper zooKeeper = new SharedZooKeeper(zooKeeperDir);
    return embed(cluster, () -> OptionalInt.of(zooKeeper.port()), zooKeeper::close);
  }

  private Session embed(Cluster cluster, Supplier<OptionalInt> zooKeeperPort, Runnable afterClose) {
    GaleNimbus nimbus = nimbusOver(cluster, config.clusterConf(), zooKeeperPort, config.sources());
    routeStormTo(LocalDrpcUse.inLocalMode(nimbus));
    // As under storm local, whatever drpc.servers says: a local run must not take a real server's
    // requests.
    ClientRoute.DRPC.leadTo(new InProcessDrpc(config.all()));
    EmbeddedSession session = EmbeddedSession.begin(cluster, this::localNimbus, afterClose);
    session.include(nimbus);
    showInUi(nimbus, cluster, nimbus::getLeader, Map.of());
    return session;
  }

  @Override
  public Session hostLocalClusters(Cluster embedded) {
    return EmbeddedSession.begin(embedded, this::localNimbus, () -> {});
  }

  @Override
  public void dryRunOn(Cluster cluster) {
    if (cluster.hosting() == Hosting.EMBEDDED) {
      embed(cluster, cluster::zooKeeperPort, () -> {});
    } else {
      routeStormTo(LocalDrpcUse.refused(nimbusOfCommand(cluster)));
      hostLocalClusters(cluster);
    }
  }

  @Override
  public Explainer explainer() {
    return new StormExplainer(config.clusterConf());
  }

  private GaleNimbus localNimbus(Cluster isolated, Map<String, Object> clusterConf) {
    return new GaleNimbus(
        isolated, classPath, clusterConf, OperatorConfig.forStorm(config.overrides()));
  }

  @Override
  public Connection connect(Cluster cluster) {
    GaleNimbus nimbus = nimbusOfCommand(cluster);
    return open(CommandRecovery.around(nimbus), () -> awaitPending(nimbus));
  }

  private GaleNimbus nimbusOfCommand(Cluster cluster) {
    Map<String, Object> clusterConf = config.clusterConf();
    clusterConf.putAll(OperatorConfig.forStorm(config.localCluster(), config.stormYaml()));
    return nimbusOver(cluster, clusterConf, cluster::zooKeeperPort, config.sources());
  }

  @Override
  public Connection connectToServer() {
    config.publishOverridesForServer();
    publishDependencies();
    ServerLink link = new ServerLink(config.all(), config.usesLocalCluster());
    return open(Refusals.withSources(link.nimbus(), config.sources()), link::close);
  }

  /** As for {@code storm nimbus}, {@code -c} changes the cluster's config here. */
  @Override
  public Server serve(Cluster cluster, @Nullable Drpc drpc, JarLinker linker) {
    Map<String, Object> clusterConf = config.clusterConf();
    clusterConf.putAll(OperatorConfig.forStorm(config.options()));
    if (drpc != null && ObjectReader.getStrings(clusterConf.get(Config.DRPC_SERVERS)).isEmpty()) {
      clusterConf.putAll(drpc.settingsFor(cluster.hosting()));
    }
    GaleNimbus nimbus =
        nimbusOver(cluster, clusterConf, cluster::zooKeeperPort, config.sources().onServer());
    NimbusServer server = NimbusServer.start(nimbus, config.all(), linker);
    showInUi(nimbus, cluster, server::leader, config.all());
    return new Server() {
      @Override
      public String address() {
        return server.address();
      }

      @Override
      public void close() {
        server.close();
        nimbus.close();
      }
    };
  }

  @Override
  public Optional<Server> serveUi(Path webJar, Path tokenFile, boolean isEmbedded)
      throws IOException {
    UiToken token = new UiToken(tokenFile);
    Optional<UiPort> port =
        isEmbedded
            ? UiPort.ofEmbeddedRun(operatorsSettings(), token)
            : UiPort.ofServer(operatorsSettings(), token);
    port.ifPresent(bound -> bound.serve(webJar, uiBackend));
    return port.map(Server.class::cast);
  }

  private void showInUi(
      GaleNimbus nimbus,
      Cluster cluster,
      Supplier<NimbusSummary> leader,
      Map<String, Object> authorization) {
    uiBackend.complete(
        new UiApp.Backend(
            nimbus,
            cluster,
            leader,
            operatorsSettings(),
            new UiPermissions(authorization, nimbus)));
  }

  private Map<String, Object> operatorsSettings() {
    return OperatorConfig.forStorm(config.stormYaml(), config.options(), config.overrides());
  }

  @Override
  public Drpc serveDrpc() {
    return DrpcServer.start(config.withoutLocalCluster().all());
  }

  @Override
  public Functions connectToDrpc() {
    return DrpcLink.open(config.all());
  }

  @Override
  public Optional<String> explain(Throwable error) {
    return Refusals.explain(error, config.sources());
  }

  @Override
  public String withSources(String refusal) {
    return config.sources().addTo(refusal);
  }

  private GaleNimbus nimbusOver(
      Cluster cluster,
      Map<String, Object> clusterConf,
      Supplier<OptionalInt> zooKeeperPort,
      SettingSources sources) {
    return new GaleNimbus(
        cluster,
        classPath,
        clusterConf,
        OperatorConfig.forStorm(config.overrides()),
        ZooKeeperChoice.of(operatorsSettings(), zooKeeperPort),
        sources);
  }

  private Connection open(Nimbus.Iface nimbus, Runnable onClose) {
    Submitted submitted = new Submitted(nimbus);
    SubmissionProgress progress =
        new SubmissionProgress(
            LocalDrpcUse.refused(submitted.nimbus()),
            config.options().values().containsKey(GaleKeys.UPGRADE));
    routeStormTo(progress.nimbus());
    return new NimbusConnection(progress, submitted, config, onClose);
  }

  /** StormSubmitter uploads these as blobs. */
  private void publishDependencies() {
    List<String> jars = classPath.user().stream().skip(1).toList();
    for (String jar : jars) {
      if (jar.contains(",")) {
        throw new RefusedException(
            "Storm's client cannot upload " + jar + ", as its path has a comma. Move the jar.");
      }
    }
    System.setProperty("storm.dependency.jars", String.join(",", jars));
  }

  private static void awaitPending(GaleNimbus nimbus) {
    try (nimbus;
        Progress waiting = Progress.of("Waiting for a kill or rebalance to finish")) {
      nimbus.awaitPending();
    } catch (ClusterException alreadyShown) {
      throw new ClusterException("The kill or rebalance failed.", alreadyShown);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Never undone: a thread that main left behind would go looking for a real Nimbus. */
  private static void routeStormTo(Nimbus.Iface nimbus) {
    ClientRoute.NIMBUS.leadTo(nimbus);
  }
}
