package dev.gale.nimbus;

import dev.gale.blob.BlobStore;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.client.Session.Tally;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.config.SettingSources;
import dev.gale.console.Console;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.ConfigAssembly;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.GaleCallHandler;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.jars.SentJar;
import dev.gale.nimbus.lifecycle.BlobUse;
import dev.gale.nimbus.lifecycle.Launcher;
import dev.gale.nimbus.lifecycle.Lifecycle;
import dev.gale.nimbus.lifecycle.Rebalancer;
import dev.gale.nimbus.lifecycle.ScheduledOperations;
import dev.gale.nimbus.lifecycle.StrayJobs;
import dev.gale.nimbus.lifecycle.Submitter;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.views.ShownConf;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.store.Leases;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import org.jspecify.annotations.Nullable;

/**
 * Storm's Nimbus API in front of a Flink cluster, for StormSubmitter's {@code
 * NimbusClient.LocalOverride} and for the Thrift server. All that it knows is in Flink and the
 * cluster's storage, so instances can come, go and work side by side. Thread-safe.
 *
 * <p>This class joins the parts, and has the calls that start and stop jobs. The other calls are in
 * the interfaces that it implements.
 */
public final class GaleNimbus
    implements ReadCalls, ControlCalls, BlobCalls, UnsupportedCalls, AutoCloseable {

  private final Map<String, Object> clusterConf;
  private final SettingSources sources;
  private final Topologies topologies;
  private final HealthCheck health;
  private final BlobStore blobs;
  private final BlobUse blobUse;
  private final ScheduledOperations operations = new ScheduledOperations();
  private final Lifecycle lifecycle;
  private final Rebalancer rebalancer;
  private final Submitter submitter;
  private final Instant startedAt = Instant.now();

  /** Gives topologies the ZooKeeper that {@code clusterConf} names. */
  public GaleNimbus(
      Cluster cluster,
      ClassPath classPath,
      Map<String, Object> clusterConf,
      Map<String, Object> overrides) {
    this(
        cluster,
        classPath,
        clusterConf,
        overrides,
        ZooKeeperChoice.CONFIGURED,
        SettingSources.NONE);
  }

  /**
   * Does not touch the cluster yet.
   *
   * @param cluster stays the caller's to close
   * @param classPath its user part holds the classes of topologies that come with no upload
   * @param clusterConf defaults.yaml and storm.yaml
   * @param overrides take precedence over every other layer of config
   * @param sources the files that those two came from
   */
  public GaleNimbus(
      Cluster cluster,
      ClassPath classPath,
      Map<String, Object> clusterConf,
      Map<String, Object> overrides,
      ZooKeeperChoice zooKeeper,
      SettingSources sources) {
    this.sources = sources;
    this.clusterConf = new HashMap<>(clusterConf);
    Admission admission =
        new Admission(
            new ConfigAssembly(this.clusterConf, new HashMap<>(overrides)),
            zooKeeper,
            Console.LOG::warn);
    Leases leases = new Leases(cluster::storage);
    topologies = new Topologies(cluster, leases);
    health = new HealthCheck(topologies);
    Launcher launcher = new Launcher(cluster, classPath);
    blobs = new BlobStore(cluster::storage, leases, this.clusterConf);
    blobUse = new BlobUse(blobs, topologies);
    lifecycle = new Lifecycle(topologies, launcher, blobUse, operations);
    rebalancer =
        new Rebalancer(
            topologies, launcher, blobUse, operations, lifecycle.submitted(), this.clusterConf);
    submitter = new Submitter(this.clusterConf, admission, topologies, lifecycle, rebalancer);
  }

  @Override
  public Topologies topologies() {
    return topologies;
  }

  public HealthCheck health() {
    return health;
  }

  @Override
  public BlobStore blobs() {
    return blobs;
  }

  @Override
  public BlobUse blobUse() {
    return blobUse;
  }

  @Override
  public void submitTopology(String name, String jar, String jsonConf, StormTopology topology)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    submitTopologyWithOpts(
        name, jar, jsonConf, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String jsonConf, StormTopology topology, SubmitOptions options)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    submit(name, null, jsonConf, topology, options);
  }

  /** See {@link Submitter#submit}. */
  public void submit(
      String name,
      @Nullable SentJar jar,
      String jsonConf,
      StormTopology topology,
      SubmitOptions options)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    try {
      submitter.submit(name, jar, jsonConf, topology, options);
    } catch (InvalidTopologyException e) {
      e.set_msg(sources.addTo(e.get_msg(), jsonConf));
      throw e;
    }
  }

  /**
   * Returns the savepoint's path. Without a {@code directory} it goes beside the topology's
   * checkpoints.
   */
  public String savepoint(String name, @Nullable String directory) throws NotAliveException {
    return lifecycle.savepoint(topologies.byName(name), directory);
  }

  @Override
  public boolean isTopologyNameAllowed(String name) {
    try {
      Utils.validateTopologyName(name);
      return !lifecycle.isTaken(name);
    } catch (IllegalArgumentException invalid) {
      return false;
    }
  }

  /** The jar is on the class path already, so its upload goes nowhere. */
  @Override
  public String beginFileUpload() {
    return "gale";
  }

  @Override
  public void uploadChunk(String location, ByteBuffer chunk) {}

  @Override
  public void finishFileUpload(String location) {}

  @Override
  public void killTopology(String name) throws NotAliveException {
    killTopologyWithOpts(name, new KillOptions());
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws NotAliveException {
    RunningTopology topology = topologies.byName(name);
    lifecycle.kill(
        topology,
        options.is_set_wait_secs()
            ? Duration.ofSeconds(options.get_wait_secs())
            : topology.defaultWait());
  }

  @Override
  public void rebalance(String name, RebalanceOptions options)
      throws NotAliveException, InvalidTopologyException, AuthorizationException {
    RunningTopology topology = topologies.byName(name);
    rebalancer.begin(
        topology.id(),
        options,
        options.is_set_wait_secs()
            ? Duration.ofSeconds(options.get_wait_secs())
            : topology.defaultWait());
  }

  /** The port is 0, since this Nimbus listens on none. */
  @Override
  public NimbusSummary getLeader() {
    int uptime = TopologyViews.secondsSince(startedAt);
    return new NimbusSummary("localhost", 0, uptime, true, VersionInfo.getVersion());
  }

  @Override
  public String getNimbusConf() {
    return JSONValue.toJSONString(ShownConf.ofCluster(clusterConf, topologies.cluster().hosting()));
  }

  @Override
  public String getTopologyConf(String id) throws NotAliveException {
    Optional<GaleCall> call = GaleCall.in(id);
    if (call.isPresent()) {
      return GaleCall.reply(
          new GaleCallHandler(topologies, lifecycle, rebalancer, health).answer(call.get()));
    }
    return JSONValue.toJSONString(ShownConf.ofTopology(topologies.byId(id).submission().conf()));
  }

  /**
   * Takes up the kills, rebalances and blob updates that other instances left unfinished, and drops
   * what is no longer needed. A server calls it every few seconds.
   */
  public void tidy() {
    blobs.closeIdleTransfers();
    List<RunningTopology> everyJob = topologies.everyJob();
    List<RunningTopology> all = Topologies.eachOnce(everyJob);
    health.remember(all);
    adopt(everyJob);
    // A rebalance holds its topology's lease for as long as the restore takes.
    all.stream().filter(each -> each.rebalance().isEmpty()).forEach(blobUse::announceTo);
    lifecycle.sweep(all);
  }

  /**
   * Schedules the kills and rebalances of these topologies here too, in case the process that
   * accepted them has died. Without a server, a command calls it in place of {@link #tidy}.
   */
  public void adoptPending(Predicate<RunningTopology> which) {
    adopt(topologies.everyJob().stream().filter(which).toList());
  }

  private void adopt(List<RunningTopology> found) {
    found.forEach(lifecycle::adoptKill);
    found.forEach(rebalancer::adoptRebalance);
    new StrayJobs(topologies, operations).adopt(found);
  }

  /**
   * Waits for the kills and rebalances that this instance was asked for, and for the adopted ones
   * that are due.
   *
   * @throws dev.gale.bridge.ClusterException if one of its own failed
   */
  public void awaitPending() throws InterruptedException {
    operations.await();
  }

  /** Counts the topologies that this instance started. */
  public Tally tally() {
    return lifecycle.submitted().tally();
  }

  /** Waits until none of the topologies that this instance started is running or starting. */
  public void awaitNoTopologies() throws InterruptedException {
    lifecycle.submitted().awaitNone();
  }

  /**
   * On an embedded cluster, deactivates this instance's topologies, gives tuples in flight {@code
   * wait}, and returns when their spouts and bolts have closed. On any other they run on.
   */
  public void closeAfter(Duration wait) {
    try (blobs) {
      lifecycle.close(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** As {@link #closeAfter}, with no wait. */
  @Override
  public void close() {
    closeAfter(Duration.ZERO);
  }
}
