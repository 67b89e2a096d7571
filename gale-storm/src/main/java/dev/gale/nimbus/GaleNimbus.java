package dev.gale.nimbus;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Cluster;
import dev.gale.bridge.Session.Tally;
import dev.gale.control.Control;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Config;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Storm's Nimbus API in front of a Flink cluster. StormSubmitter reaches it through {@code
 * NimbusClient.LocalOverride}. Thread-safe.
 */
public final class GaleNimbus extends UnsupportedCalls implements Nimbus.Iface, AutoCloseable {

  private final Map<String, Object> clusterConf;
  private final Admission admission;
  private final Topologies topologies;
  private final AtomicLong submissions = new AtomicLong();
  private final Instant startedAt = Instant.now();

  /**
   * Serves topologies whose classes are on {@code classPath}.
   *
   * @param cluster stays the caller's to close
   * @param clusterConf defaults.yaml and storm.yaml
   * @param overrides beat every other layer of config
   */
  public GaleNimbus(
      Cluster cluster,
      ClassPath classPath,
      Map<String, Object> clusterConf,
      Map<String, Object> overrides) {
    this.clusterConf = new HashMap<>(clusterConf);
    this.admission =
        new Admission(
            new ConfigAssembly(this.clusterConf, new HashMap<>(overrides)),
            LoggerFactory.getLogger("dev.gale.console")::warn);
    this.topologies = new Topologies(cluster, classPath);
  }

  @Override
  public void submitTopology(String name, String jar, String jsonConf, StormTopology topology)
      throws AlreadyAliveException, InvalidTopologyException {
    submitTopologyWithOpts(
        name, jar, jsonConf, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String jsonConf, StormTopology topology, SubmitOptions options)
      throws AlreadyAliveException, InvalidTopologyException {
    String id = name + "-" + submissions.incrementAndGet() + "-" + Instant.now().getEpochSecond();
    boolean active = options.get_initial_status() != TopologyInitialStatus.INACTIVE;
    topologies.start(
        admission.admit(id, name, jsonConf, topology),
        new Control(active, entriesOf(options.get_creds())));
  }

  @Override
  public boolean isTopologyNameAllowed(String name) {
    try {
      Utils.validateTopologyName(name);
      return !topologies.isTaken(name);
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
    topologies.byName(name).setActive(true);
  }

  @Override
  public void deactivate(String name) throws NotAliveException {
    topologies.byName(name).setActive(false);
  }

  @Override
  public void uploadNewCredentials(String name, @Nullable Credentials credentials)
      throws NotAliveException, AuthorizationException {
    RunningTopology topology = topologies.byName(name);
    String expected = credentials == null ? null : credentials.get_topoOwner();
    Object owner = topology.plan().submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER);
    if (expected != null && !expected.equals(owner)) {
      throw new WrappedAuthorizationException(name + " belongs to " + owner + ", not " + expected);
    }
    topology.setCredentials(entriesOf(credentials));
  }

  @Override
  public void killTopology(String name) throws NotAliveException {
    killTopologyWithOpts(name, new KillOptions());
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // As on Storm, the caller does not wait.
  public void killTopologyWithOpts(String name, KillOptions options) throws NotAliveException {
    RunningTopology topology = topologies.byName(name);
    Object timeout = topology.plan().submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS);
    int wait = options.is_set_wait_secs() ? options.get_wait_secs() : ObjectReader.getInt(timeout);
    topologies.kill(topology, Duration.ofSeconds(wait));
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
    return JSONValue.toJSONString(clusterConf);
  }

  @Override
  public List<TopologySummary> getTopologySummaries() {
    return new ArrayList<>(topologies.all().stream().map(TopologyViews::summary).toList());
  }

  @Override
  public TopologySummary getTopologySummary(String id) throws NotAliveException {
    return TopologyViews.summary(topologies.byId(id));
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws NotAliveException {
    return TopologyViews.summary(topologies.byName(name));
  }

  @Override
  public TopologyInfo getTopologyInfo(String id) throws NotAliveException {
    return TopologyViews.info(topologies.byId(id), NumErrorsChoice.ALL);
  }

  @Override
  public TopologyInfo getTopologyInfoByName(String name) throws NotAliveException {
    return TopologyViews.info(topologies.byName(name), NumErrorsChoice.ALL);
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(topologies.byId(id), options.get_num_err_choice());
  }

  @Override
  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(topologies.byName(name), options.get_num_err_choice());
  }

  @Override
  public String getTopologyConf(String id) throws NotAliveException {
    return JSONValue.toJSONString(topologies.byId(id).plan().submission().conf());
  }

  @Override
  public StormTopology getTopology(String id) throws NotAliveException {
    return topologies.byId(id).plan().systemTopology().deepCopy();
  }

  @Override
  public StormTopology getUserTopology(String id) throws NotAliveException {
    return topologies.byId(id).plan().submission().topology().deepCopy();
  }

  public Tally tally() {
    return topologies.tally();
  }

  /** Waits until no topology is running or starting. */
  public void awaitNoTopologies() throws InterruptedException {
    topologies.awaitNone();
  }

  /** Deactivates every topology, gives tuples in flight {@code wait}, and then stops them all. */
  public void closeAfter(Duration wait) {
    topologies.close(wait);
  }

  /** Stops every topology at once, and returns when their spouts and bolts have closed. */
  @Override
  public void close() {
    closeAfter(Duration.ZERO);
  }

  private static Map<String, String> entriesOf(@Nullable Credentials credentials) {
    return credentials == null || !credentials.is_set_creds() ? Map.of() : credentials.get_creds();
  }
}
