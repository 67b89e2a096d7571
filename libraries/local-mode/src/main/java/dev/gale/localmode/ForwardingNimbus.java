package dev.gale.localmode;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.OwnerResourceSummary;
import org.apache.storm.generated.ProfileAction;
import org.apache.storm.generated.ProfileRequest;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SupervisorAssignments;
import org.apache.storm.generated.SupervisorPageInfo;
import org.apache.storm.generated.SupervisorWorkerHeartbeat;
import org.apache.storm.generated.SupervisorWorkerHeartbeats;
import org.apache.storm.generated.TopologyHistoryInfo;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.generated.WorkerMetrics;
import org.apache.storm.thrift.TException;

/** Passes on every call but the submissions. A proxy will not do, as users name the subclass. */
public abstract class ForwardingNimbus implements Nimbus.Iface {

  protected abstract Nimbus.Iface getNimbus();

  @Override
  public void killTopology(String name) throws TException {
    getNimbus().killTopology(name);
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws TException {
    getNimbus().killTopologyWithOpts(name, options);
  }

  @Override
  public void activate(String name) throws TException {
    getNimbus().activate(name);
  }

  @Override
  public void deactivate(String name) throws TException {
    getNimbus().deactivate(name);
  }

  @Override
  public void rebalance(String name, RebalanceOptions options) throws TException {
    getNimbus().rebalance(name, options);
  }

  @Override
  public void setLogConfig(String name, LogConfig config) throws TException {
    getNimbus().setLogConfig(name, config);
  }

  @Override
  public LogConfig getLogConfig(String name) throws TException {
    return getNimbus().getLogConfig(name);
  }

  @Override
  public void debug(String name, String component, boolean enable, double samplingPercentage)
      throws TException {
    getNimbus().debug(name, component, enable, samplingPercentage);
  }

  @Override
  public void setWorkerProfiler(String id, ProfileRequest profileRequest) throws TException {
    getNimbus().setWorkerProfiler(id, profileRequest);
  }

  @Override
  public List<ProfileRequest> getComponentPendingProfileActions(
      String id, String component, ProfileAction action) throws TException {
    return getNimbus().getComponentPendingProfileActions(id, component, action);
  }

  @Override
  public void uploadNewCredentials(String name, Credentials creds) throws TException {
    getNimbus().uploadNewCredentials(name, creds);
  }

  @Override
  public String beginCreateBlob(String key, SettableBlobMeta meta) throws TException {
    return getNimbus().beginCreateBlob(key, meta);
  }

  @Override
  public String beginUpdateBlob(String key) throws TException {
    return getNimbus().beginUpdateBlob(key);
  }

  @Override
  public void uploadBlobChunk(String session, ByteBuffer chunk) throws TException {
    getNimbus().uploadBlobChunk(session, chunk);
  }

  @Override
  public void finishBlobUpload(String session) throws TException {
    getNimbus().finishBlobUpload(session);
  }

  @Override
  public void cancelBlobUpload(String session) throws TException {
    getNimbus().cancelBlobUpload(session);
  }

  @Override
  public ReadableBlobMeta getBlobMeta(String key) throws TException {
    return getNimbus().getBlobMeta(key);
  }

  @Override
  public void setBlobMeta(String key, SettableBlobMeta meta) throws TException {
    getNimbus().setBlobMeta(key, meta);
  }

  @Override
  public BeginDownloadResult beginBlobDownload(String key) throws TException {
    return getNimbus().beginBlobDownload(key);
  }

  @Override
  public ByteBuffer downloadBlobChunk(String session) throws TException {
    return getNimbus().downloadBlobChunk(session);
  }

  @Override
  public void deleteBlob(String key) throws TException {
    getNimbus().deleteBlob(key);
  }

  @Override
  public ListBlobsResult listBlobs(String session) throws TException {
    return getNimbus().listBlobs(session);
  }

  @Override
  public int getBlobReplication(String key) throws TException {
    return getNimbus().getBlobReplication(key);
  }

  @Override
  public int updateBlobReplication(String key, int replication) throws TException {
    return getNimbus().updateBlobReplication(key, replication);
  }

  @Override
  public void createStateInZookeeper(String key) throws TException {
    getNimbus().createStateInZookeeper(key);
  }

  @Override
  public String beginFileUpload() throws TException {
    return getNimbus().beginFileUpload();
  }

  @Override
  public void uploadChunk(String location, ByteBuffer chunk) throws TException {
    getNimbus().uploadChunk(location, chunk);
  }

  @Override
  public void finishFileUpload(String location) throws TException {
    getNimbus().finishFileUpload(location);
  }

  @Override
  public ByteBuffer downloadChunk(String id) throws TException {
    return getNimbus().downloadChunk(id);
  }

  @Override
  public String getNimbusConf() throws TException {
    return getNimbus().getNimbusConf();
  }

  @Override
  public ClusterSummary getClusterInfo() throws TException {
    return getNimbus().getClusterInfo();
  }

  @Override
  public List<TopologySummary> getTopologySummaries() throws TException {
    return getNimbus().getTopologySummaries();
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws TException {
    return getNimbus().getTopologySummaryByName(name);
  }

  @Override
  public TopologySummary getTopologySummary(String id) throws TException {
    return getNimbus().getTopologySummary(id);
  }

  @Override
  public NimbusSummary getLeader() throws TException {
    return getNimbus().getLeader();
  }

  @Override
  public boolean isTopologyNameAllowed(String name) throws TException {
    return getNimbus().isTopologyNameAllowed(name);
  }

  @Override
  public TopologyInfo getTopologyInfoByName(String name) throws TException {
    return getNimbus().getTopologyInfoByName(name);
  }

  @Override
  public TopologyInfo getTopologyInfo(String id) throws TException {
    return getNimbus().getTopologyInfo(id);
  }

  @Override
  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws TException {
    return getNimbus().getTopologyInfoByNameWithOpts(name, options);
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options) throws TException {
    return getNimbus().getTopologyInfoWithOpts(id, options);
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(String id, String window, boolean withSystem)
      throws TException {
    return getNimbus().getTopologyPageInfo(id, window, withSystem);
  }

  @Override
  public SupervisorPageInfo getSupervisorPageInfo(String id, String host, boolean withSystem)
      throws TException {
    return getNimbus().getSupervisorPageInfo(id, host, withSystem);
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, String window, boolean withSystem) throws TException {
    return getNimbus().getComponentPageInfo(id, component, window, withSystem);
  }

  @Override
  public String getTopologyConf(String id) throws TException {
    return getNimbus().getTopologyConf(id);
  }

  @Override
  public StormTopology getTopology(String id) throws TException {
    return getNimbus().getTopology(id);
  }

  @Override
  public StormTopology getUserTopology(String id) throws TException {
    return getNimbus().getUserTopology(id);
  }

  @Override
  public TopologyHistoryInfo getTopologyHistory(String user) throws TException {
    return getNimbus().getTopologyHistory(user);
  }

  @Override
  public List<OwnerResourceSummary> getOwnerResourceSummaries(String owner) throws TException {
    return getNimbus().getOwnerResourceSummaries(owner);
  }

  @Override
  public SupervisorAssignments getSupervisorAssignments(String node) throws TException {
    return getNimbus().getSupervisorAssignments(node);
  }

  @Override
  public void sendSupervisorWorkerHeartbeats(SupervisorWorkerHeartbeats heartbeats)
      throws TException {
    getNimbus().sendSupervisorWorkerHeartbeats(heartbeats);
  }

  @Override
  public void sendSupervisorWorkerHeartbeat(SupervisorWorkerHeartbeat heartbeat) throws TException {
    getNimbus().sendSupervisorWorkerHeartbeat(heartbeat);
  }

  @Override
  public void processWorkerMetrics(WorkerMetrics metrics) throws TException {
    getNimbus().processWorkerMetrics(metrics);
  }

  @Override
  public boolean isRemoteBlobExists(String blobKey) throws TException {
    return getNimbus().isRemoteBlobExists(blobKey);
  }
}
