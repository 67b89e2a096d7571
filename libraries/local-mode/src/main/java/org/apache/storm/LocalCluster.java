package org.apache.storm;

import dev.gale.client.ClientRoute;
import dev.gale.localmode.ForwardingNimbus;
import dev.gale.localmode.LocalServices;
import dev.gale.localmode.Polling;
import dev.gale.localmode.Traffic;
import dev.gale.localmode.TrafficHook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.storm.blobstore.BlobStore;
import org.apache.storm.cluster.IStormClusterState;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.nimbus.ILeaderElector;
import org.apache.storm.security.auth.IGroupMappingServiceProvider;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Stands in for storm-server's class of this name, and runs topologies on an embedded Flink. */
public class LocalCluster extends ForwardingNimbus implements ILocalClusterTrackedTopologyAware {
  public static final KillOptions KILL_NOW = new KillOptions();

  static {
    KILL_NOW.set_wait_secs(0);
  }

  private final LocalServices services;
  private final Nimbus nimbus;
  private final StormMetricsRegistry metrics = new StormMetricsRegistry();
  private final @Nullable Traffic traffic;

  public LocalCluster() throws Exception {
    this(withTimeouts());
  }

  public LocalCluster(String zooKeeperHost, Long zooKeeperPort) throws Exception {
    this(
        withTimeouts()
            .withDaemonConf(Config.STORM_ZOOKEEPER_SERVERS, List.of(zooKeeperHost))
            .withDaemonConf(Config.STORM_ZOOKEEPER_PORT, zooKeeperPort));
  }

  private LocalCluster(Builder choices) throws IOException {
    services = new LocalServices(choices.conf, choices.simulatesTime, choices.servesThrift);
    nimbus = new Nimbus(services.nimbus());
    traffic = choices.trackId == null ? null : new Traffic(choices.trackId);
    services.routeClientsTo(this);
  }

  private static Builder withTimeouts() {
    return new Builder().withDaemonConf(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
  }

  public static <T> T withLocalModeOverride(Callable<T> code, long ttlSeconds) throws Exception {
    return withLocalModeOverride(code, ttlSeconds, null);
  }

  /** Runs code whose Nimbus and DRPC clients reach a new cluster, which then lasts for the TTL. */
  public static <T> T withLocalModeOverride(
      Callable<T> code, long ttlSeconds, @Nullable Map<String, Object> daemonConf)
      throws Exception {
    try (LocalDRPC drpc = new LocalDRPC();
        var unusedRoute = ClientRoute.DRPC.leadTo(drpc);
        var unusedCluster = new Builder().withDaemonConf(daemonConf).build()) {
      T result = code.call();
      TimeUnit.SECONDS.sleep(ttlSeconds);
      return result;
    }
  }

  @Override
  public LocalTopology submitTopology(String name, Map<String, Object> conf, StormTopology topology)
      throws TException {
    LocalTopology submitted = submitTopologyWithOpts(name, conf, topology, active());
    if (Utils.getConfiguredClass(conf, Config.STORM_TOPOLOGY_SUBMISSION_NOTIFIER_PLUGIN)
        instanceof ISubmitterHook hook) {
      try {
        hook.notify(getTopologyInfoByName(name), conf, topology);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("The submitter hook of " + name + " failed", e);
      }
    }
    return submitted;
  }

  @Override
  public LocalTopology submitTopology(
      String name, Map<String, Object> conf, TrackedTopology tracked) throws TException {
    return submitTopology(name, conf, tracked.getTopology());
  }

  @Override
  public void submitTopology(String name, String jar, String jsonConf, StormTopology topology)
      throws TException {
    submitTopologyWithOpts(name, jar, jsonConf, topology, active());
  }

  @Override
  public LocalTopology submitTopologyWithOpts(
      String name, Map<String, Object> conf, StormTopology topology, SubmitOptions options)
      throws TException {
    if (!Utils.isValidConf(conf)) {
      throw new IllegalArgumentException(
          "The config of " + name + " is not json-serializable. Use only JSON's types in it.");
    }
    Map<String, Object> submitted = new HashMap<>(conf);
    if (traffic != null) {
      traffic.watch(submitted);
    }
    TrafficHook.install(submitted, services.conf());
    getNimbus()
        .submitTopologyWithOpts(
            name, null, JSONValue.toJSONString(submitted), Utils.addVersions(topology), options);
    return new LocalTopology(name, topology);
  }

  @Override
  public LocalTopology submitTopologyWithOpts(
      String name, Map<String, Object> conf, TrackedTopology tracked, SubmitOptions options)
      throws TException {
    return submitTopologyWithOpts(name, conf, tracked.getTopology(), options);
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String jsonConf, StormTopology topology, SubmitOptions options)
      throws TException {
    submitTopologyWithOpts(name, Utils.parseJson(jsonConf), topology, options);
  }

  private static SubmitOptions active() {
    return new SubmitOptions(TopologyInitialStatus.ACTIVE);
  }

  @Override
  public Nimbus getNimbus() {
    return nimbus;
  }

  public StormMetricsRegistry getMetricRegistry() {
    return metrics;
  }

  public Map<String, Object> getDaemonConf() {
    return services.conf();
  }

  public int getThriftServerPort() {
    return services
        .thriftPort()
        .orElseThrow(() -> new IllegalStateException("Build the cluster with withNimbusDaemon."));
  }

  @Override
  public @Nullable String getTrackedId() {
    return traffic == null ? null : traffic.id();
  }

  @Override
  public IStormClusterState getClusterState() {
    throw new UnsupportedOperationException(
        "Gale keeps no cluster state in ZooKeeper. Use getTopologySummaryByName or"
            + " getTopologyInfoByName.");
  }

  @Override
  public void advanceClusterTime(int seconds) throws InterruptedException {
    advanceClusterTime(seconds, 1);
  }

  @Override
  public void advanceClusterTime(int seconds, int step) throws InterruptedException {
    if (step <= 0) {
      throw new IllegalArgumentException("The step must be positive, but it is " + step);
    }
    waitForIdle();
    for (int done = 0; done < seconds; done += step) {
      Time.advanceTimeSecs(Math.min(step, seconds - done));
      waitForIdle();
    }
  }

  /**
   * Storm waits for its daemons' timers, and not for tuples. Gale's daemons only need a moment to
   * run.
   */
  public void waitForIdle() throws InterruptedException {
    Thread.sleep(Polling.PAUSE.toMillis());
  }

  public void waitForIdle(long timeoutMillis) throws InterruptedException {
    waitForIdle();
  }

  @Override
  @SuppressWarnings("deprecation") // Storm's interface demands it.
  public void shutdown() {
    try {
      stop();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills the topologies, and returns once their spouts and bolts have closed. */
  @Override
  public void close() throws Exception {
    stop();
  }

  private void stop() throws IOException {
    try (traffic) {
      services.close();
    }
  }

  /** A running topology, which closing kills. */
  public class LocalTopology extends StormTopology implements ILocalTopology {
    private final String name;

    public LocalTopology(String name, StormTopology topology) {
      super(topology);
      this.name = name;
    }

    @Override
    public void close() throws TException {
      killTopologyWithOpts(name, KILL_NOW);
    }
  }

  /** Sets up a cluster. As on Storm, its topologies have no message timeouts unless they ask. */
  public static class Builder {
    private Map<String, Object> conf = new HashMap<>();
    private boolean servesThrift;
    private boolean simulatesTime;
    private @Nullable String trackId;

    /** Replaces the settings so far, unless it is null. */
    public Builder withDaemonConf(@Nullable Map<String, Object> settings) {
      conf = new HashMap<>(settings == null ? conf : settings);
      return this;
    }

    public Builder withDaemonConf(String key, Object value) {
      conf.put(key, value);
      return this;
    }

    public Builder withNimbusDaemon() {
      return withNimbusDaemon(true);
    }

    public Builder withNimbusDaemon(@Nullable Boolean isOn) {
      servesThrift = Boolean.TRUE.equals(isOn);
      return this;
    }

    public Builder withSimulatedTime() {
      return withSimulatedTime(true);
    }

    public Builder withSimulatedTime(boolean isOn) {
      simulatesTime = isOn;
      return this;
    }

    public Builder withTracked() {
      return withTracked(Utils.uuid());
    }

    public Builder withTracked(@Nullable String id) {
      trackId = id;
      return this;
    }

    /** No effect: Flink has a slot for every worker. */
    public Builder withSupervisors(int count) {
      return this;
    }

    /** No effect: Flink has a slot for every worker. */
    public Builder withPortsPerSupervisor(int count) {
      return this;
    }

    /** No effect: workers open no ports. */
    public Builder withSupervisorSlotPortMin(@Nullable Number port) {
      return this;
    }

    public Builder withGroupMapper(@Nullable IGroupMappingServiceProvider mapper) {
      return refuse("withGroupMapper", mapper);
    }

    public Builder withNimbusWrapper(@Nullable UnaryOperator<Nimbus> wrapper) {
      return refuse("withNimbusWrapper", wrapper);
    }

    public Builder withBlobStore(@Nullable BlobStore store) {
      return refuse("withBlobStore", store);
    }

    public Builder withClusterState(@Nullable IStormClusterState state) {
      return refuse("withClusterState", state);
    }

    public Builder withLeaderElector(@Nullable ILeaderElector elector) {
      return refuse("withLeaderElector", elector);
    }

    private Builder refuse(String method, @Nullable Object part) {
      if (part != null) {
        throw new UnsupportedOperationException(
            method
                + " replaces a part of Storm's Nimbus daemon, which Gale does not run. Remove the"
                + " call, or keep this test on storm-server.");
      }
      return this;
    }

    public LocalCluster build() throws Exception {
      return new LocalCluster(this);
    }
  }
}
