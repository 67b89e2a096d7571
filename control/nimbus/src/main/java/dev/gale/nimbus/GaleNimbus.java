package dev.gale.nimbus;

import dev.gale.blob.BlobStore;
import dev.gale.blob.Upload;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Session.Tally;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.state.Restore;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.ConfigAssembly;
import dev.gale.nimbus.admission.StateRequest;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.Profiles;
import dev.gale.nimbus.lifecycle.BlobUse;
import dev.gale.nimbus.lifecycle.Launcher;
import dev.gale.nimbus.lifecycle.Lifecycle;
import dev.gale.nimbus.lifecycle.Rebalancer;
import dev.gale.nimbus.lifecycle.ScheduledOperations;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.topologies.TopologyIds;
import dev.gale.nimbus.views.LogConfigs;
import dev.gale.nimbus.views.PageViews;
import dev.gale.nimbus.views.ShownConf;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.plan.Plan;
import dev.gale.plan.StateLayout;
import dev.gale.store.Document;
import dev.gale.store.Leases;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Storm's Nimbus API in front of a Flink cluster, for StormSubmitter's {@code
 * NimbusClient.LocalOverride} and for the Thrift server. All that it knows is in Flink and the
 * cluster's storage, so instances can come, go and work side by side. Thread-safe.
 */
public final class GaleNimbus extends UnsupportedCalls implements Nimbus.Iface, AutoCloseable {

  private final Map<String, Object> clusterConf;
  private final Admission admission;
  private final Topologies topologies;
  private final Launcher launcher;
  private final BlobStore blobs;
  private final BlobUse blobUse;
  private final ScheduledOperations errands = new ScheduledOperations();
  private final Lifecycle lifecycle;
  private final Rebalancer rebalancer;
  private final Instant startedAt = Instant.now();

  /** Takes the ZooKeeper in {@code clusterConf} as meant. */
  public GaleNimbus(
      Cluster cluster,
      ClassPath classPath,
      Map<String, Object> clusterConf,
      Map<String, Object> overrides) {
    this(cluster, classPath, clusterConf, overrides, ZooKeeperChoice.CONFIGURED);
  }

  /**
   * Does not touch the cluster yet.
   *
   * @param cluster stays the caller's to close
   * @param classPath its user part holds the classes of topologies that come with no upload
   * @param clusterConf defaults.yaml and storm.yaml
   * @param overrides beat every other layer of config
   */
  public GaleNimbus(
      Cluster cluster,
      ClassPath classPath,
      Map<String, Object> clusterConf,
      Map<String, Object> overrides,
      ZooKeeperChoice zooKeeper) {
    this.clusterConf = new HashMap<>(clusterConf);
    admission =
        new Admission(
            new ConfigAssembly(this.clusterConf, new HashMap<>(overrides)),
            zooKeeper,
            Console.LOG::warn);
    Leases claims = new Leases(cluster::storage);
    topologies = new Topologies(cluster, claims);
    launcher = new Launcher(cluster, classPath);
    blobs = new BlobStore(cluster::storage, claims, this.clusterConf);
    blobUse = new BlobUse(blobs, topologies);
    lifecycle = new Lifecycle(topologies, launcher, blobUse, errands);
    rebalancer = new Rebalancer(topologies, launcher, blobUse, errands, lifecycle.own());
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

  /** Without {@code jar}, the topology's classes are on the class path of this instance. */
  public void submit(
      String name,
      @Nullable Upload jar,
      String jsonConf,
      StormTopology topology,
      SubmitOptions options)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    boolean active = options.get_initial_status() != TopologyInitialStatus.INACTIVE;
    StateRequest request = StateRequest.in(clusterConf, jsonConf);
    if (request.upgrades() != null) {
      upgrade(request, name, jar, jsonConf, topology);
      return;
    }
    String path = request.savepoint();
    StateLayout saved =
        path == null
            ? null
            : StateLayout.fromJson(topologies.cluster().savedStates().layoutOf(path));
    // Under another name it is a copy, which may run beside the original.
    String id =
        saved != null && TopologyIds.isOf(name, saved.id()) ? saved.id() : TopologyIds.create(name);
    Plan plan = admission.admit(id, name, jsonConf, topology);
    try {
      if (saved != null) {
        saved.checkSuccessor(StateLayout.of(plan), request.dropped());
      }
    } catch (RefusedException e) {
      throw Admission.refusal("restore", name, e);
    }
    lifecycle.start(
        plan,
        new Control(active, entriesOf(options.get_creds())),
        jar,
        path == null ? null : new Restore(path, request.dropped()));
  }

  private void upgrade(
      StateRequest request,
      String name,
      @Nullable Upload jar,
      String jsonConf,
      StormTopology topology)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    RunningTopology running =
        topologies.findByName(name).filter(found -> name.equals(request.upgrades())).orElse(null);
    if (running == null) {
      throw Admission.refusal(
          "upgrade",
          String.valueOf(request.upgrades()),
          new RefusedException(
              name.equals(request.upgrades())
                  ? "It is not running. Submit it with 'gale jar'."
                  : "The main submits '"
                      + name
                      + "'. Give it the arguments that make it submit only this one."));
    }
    Plan next = admission.admit(running.id(), name, jsonConf, topology);
    Duration wait = Objects.requireNonNullElseGet(request.drain(), () -> waitOf(running, false, 0));
    lifecycle.receive(
        "upgrade", next, jar, jars -> rebalancer.upgrade(next, jars, request.dropped(), wait));
  }

  /** Whether the path is among the cluster's checkpoints and savepoints. */
  public boolean keepsStateAt(String path) {
    return topologies.cluster().savedStates().holds(path);
  }

  /** Returns its path. Without a {@code directory} it goes beside the topology's checkpoints. */
  public String savepoint(String name, @Nullable String directory) throws NotAliveException {
    return lifecycle.savepoint(byName(name), directory);
  }

  private Map<String, ?> answer(GaleCall call) throws NotAliveException {
    Document arguments = call.arguments();
    String directory = call.directory();
    return switch (call.kind()) {
      case WATCH -> new Profiles(topologies).begin(call.topology(), arguments);
      case PROFILE -> new Profiles(topologies).result(call.topology(), arguments);
      case SAVEPOINT -> Map.of("path", savepoint(call.topology(), directory));
      case KILL_WITH_SAVEPOINT -> {
        RunningTopology topology = byName(call.topology());
        Duration wait =
            arguments.has("wait")
                ? Duration.ofSeconds(arguments.number("wait"))
                : waitOf(topology, false, 0);
        yield Map.of("path", lifecycle.killWithSavepoint(topology.id(), wait, directory));
      }
    };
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
  public void activate(String name) throws NotAliveException {
    topologies.setActive(byName(name).id(), true);
  }

  @Override
  public void deactivate(String name) throws NotAliveException {
    topologies.setActive(byName(name).id(), false);
  }

  @Override
  public void uploadNewCredentials(String name, @Nullable Credentials credentials)
      throws NotAliveException, AuthorizationException {
    RunningTopology topology = byName(name);
    String expected = credentials == null ? null : credentials.get_topoOwner();
    Object owner = topology.submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER);
    if (expected != null && !expected.equals(owner)) {
      throw new WrappedAuthorizationException(name + " belongs to " + owner + ", not " + expected);
    }
    topologies.change(topology.id(), control -> control.withCredentials(entriesOf(credentials)));
  }

  @Override
  public void debug(String name, @Nullable String component, boolean enable, double percent)
      throws NotAliveException {
    String scope = Objects.requireNonNullElse(component, Control.ALL_COMPONENTS);
    double sampled = enable && percent > 0 ? Math.min(percent, 100) : 0;
    topologies.change(byName(name).id(), control -> control.withEventPercent(scope, sampled));
  }

  @Override
  public void killTopology(String name) throws NotAliveException {
    killTopologyWithOpts(name, new KillOptions());
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws NotAliveException {
    RunningTopology topology = topologies.byName(name);
    lifecycle.kill(
        topology.id(), waitOf(topology, options.is_set_wait_secs(), options.get_wait_secs()));
  }

  @Override
  public void rebalance(String name, RebalanceOptions options)
      throws NotAliveException, InvalidTopologyException, AuthorizationException {
    RunningTopology topology = byName(name);
    rebalancer.begin(
        topology.id(),
        options,
        waitOf(topology, options.is_set_wait_secs(), options.get_wait_secs()));
  }

  @Override
  public void setLogConfig(String id, LogConfig config) {
    long now = System.currentTimeMillis();
    try {
      topologies.change(
          id, control -> control.withLogLevels(LogConfigs.apply(config, control.logLevels(), now)));
    } catch (NotAliveException e) {
      throw new RefusedException(e.get_msg(), e); // Thrift declares no exception for this call.
    }
  }

  @Override
  public LogConfig getLogConfig(String id) {
    try {
      RunningTopology topology = byId(id);
      Control control =
          topology
              .control()
              .orElseGet(() -> Control.fromBytes(Topologies.jobOf(topology).control()));
      return LogConfigs.describe(control.logLevels(), System.currentTimeMillis());
    } catch (NotAliveException e) {
      throw new RefusedException(e.get_msg(), e);
    }
  }

  /** Gale has no supervisors, so none is listed. */
  @Override
  public ClusterSummary getClusterInfo() {
    return new ClusterSummary(List.of(), getTopologySummaries(), List.of(getLeader()));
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
  public List<TopologySummary> getTopologySummaries() {
    List<RunningTopology> all = topologies.all();
    all.forEach(this::resume);
    return new ArrayList<>(all.stream().map(TopologyViews::summary).toList());
  }

  @Override
  public TopologySummary getTopologySummary(String id) throws NotAliveException {
    return TopologyViews.summary(byId(id));
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws NotAliveException {
    return TopologyViews.summary(byName(name));
  }

  @Override
  public TopologyInfo getTopologyInfo(String id) throws NotAliveException {
    return TopologyViews.info(byId(id), NumErrorsChoice.ALL);
  }

  @Override
  public TopologyInfo getTopologyInfoByName(String name) throws NotAliveException {
    return TopologyViews.info(byName(name), NumErrorsChoice.ALL);
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(byId(id), options.get_num_err_choice());
  }

  @Override
  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(byName(name), options.get_num_err_choice());
  }

  @Override
  public String getTopologyConf(String id) throws NotAliveException {
    Optional<GaleCall> call = GaleCall.in(id);
    if (call.isPresent()) {
      return GaleCall.reply(answer(call.get()));
    }
    return JSONValue.toJSONString(ShownConf.ofTopology(byId(id).submission().conf()));
  }

  @Override
  public StormTopology getTopology(String id) throws NotAliveException {
    return byId(id).plan().systemTopology().deepCopy();
  }

  @Override
  public StormTopology getUserTopology(String id) throws NotAliveException {
    return byId(id).submission().topology().deepCopy();
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(
      String id, @Nullable String window, boolean withSystem) throws NotAliveException {
    return new PageViews(byId(id), withSystem).topology(window);
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, @Nullable String window, boolean withSystem)
      throws NotAliveException {
    return new PageViews(byId(id), withSystem).component(component, window);
  }

  @Override
  public String beginCreateBlob(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyAlreadyExistsException {
    return blobs.beginCreate(key, meta);
  }

  @Override
  public String beginUpdateBlob(String key) throws AuthorizationException, KeyNotFoundException {
    return blobs.beginUpdate(key);
  }

  @Override
  public void uploadBlobChunk(String session, ByteBuffer chunk) {
    blobs.append(session, chunk);
  }

  @Override
  public void finishBlobUpload(String session) {
    blobUse.announce(blobs.finish(session));
  }

  @Override
  public void cancelBlobUpload(String session) {
    blobs.cancel(session);
  }

  /** Clients call this after each upload, to have other Nimbuses copy it. There are none. */
  @Override
  public void createStateInZookeeper(String key) {}

  @Override
  public ReadableBlobMeta getBlobMeta(String key)
      throws AuthorizationException, KeyNotFoundException {
    try {
      return blobs.meta(key);
    } catch (KeyNotFoundException e) {
      throw blobUse.explain(e);
    }
  }

  @Override
  public void setBlobMeta(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyNotFoundException {
    blobs.setMeta(key, meta);
  }

  @Override
  public BeginDownloadResult beginBlobDownload(String key)
      throws AuthorizationException, KeyNotFoundException {
    return blobs.beginDownload(key);
  }

  @Override
  public ByteBuffer downloadBlobChunk(String session) {
    return blobs.nextChunk(session);
  }

  @Override
  public void deleteBlob(String key) throws TException {
    blobUse.delete(key);
  }

  @Override
  public ListBlobsResult listBlobs(@Nullable String session) {
    return blobs.list(session);
  }

  @Override
  public boolean isRemoteBlobExists(String key) {
    return blobs.find(key).isPresent();
  }

  @Override
  public int getBlobReplication(String key) throws AuthorizationException, KeyNotFoundException {
    return blobs.meta(key).get_settable().get_replication_factor();
  }

  @Override
  public int updateBlobReplication(String key, int replication)
      throws AuthorizationException, KeyNotFoundException {
    return blobs.setReplication(key, replication);
  }

  /** The config that decides who may do what with a topology. Empty if there is no such one. */
  public Optional<Map<String, Object>> confByName(String name) {
    return topologies.findByName(name).map(topology -> topology.submission().conf());
  }

  /** See {@link #confByName}. */
  public Optional<Map<String, Object>> confById(String id) {
    return topologies.findById(id).map(topology -> topology.submission().conf());
  }

  /**
   * Takes up the kills, rebalances and blob updates that other instances left unfinished, and drops
   * what is no longer needed. A server calls it every few seconds.
   */
  public void tidy() {
    blobs.closeIdleTransfers();
    List<RunningTopology> all = topologies.all();
    all.forEach(this::resume);
    all.forEach(blobUse::announceTo);
    lifecycle.sweep(all);
  }

  /**
   * Waits for the kills and rebalances that this instance was asked for, and for those of others
   * that it found overdue.
   *
   * @throws dev.gale.bridge.ClusterException if one of its own failed
   */
  public void awaitPending() throws InterruptedException {
    errands.await();
  }

  /** Counts the topologies that this instance started. */
  public Tally tally() {
    return lifecycle.own().tally();
  }

  /** Waits until none of the topologies that this instance started is running or starting. */
  public void awaitNoTopologies() throws InterruptedException {
    lifecycle.own().awaitNone();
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

  private RunningTopology byName(String name) throws NotAliveException {
    return resume(topologies.byName(name));
  }

  private RunningTopology byId(String id) throws NotAliveException {
    return resume(topologies.byId(id));
  }

  private RunningTopology resume(RunningTopology topology) {
    lifecycle.resume(topology);
    rebalancer.resume(topology);
    return topology;
  }

  /** By default, long enough for every tuple in flight to be acked or to time out. */
  private static Duration waitOf(RunningTopology topology, boolean isGiven, int given) {
    Object timeout = topology.submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS);
    return Duration.ofSeconds(isGiven ? given : ObjectReader.getInt(timeout));
  }

  private static Map<String, String> entriesOf(@Nullable Credentials credentials) {
    return credentials == null || !credentials.is_set_creds() ? Map.of() : credentials.get_creds();
  }
}
