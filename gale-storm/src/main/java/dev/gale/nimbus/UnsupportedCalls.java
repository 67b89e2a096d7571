package dev.gale.nimbus;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.OwnerResourceSummary;
import org.apache.storm.generated.ProfileAction;
import org.apache.storm.generated.ProfileRequest;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.SupervisorAssignments;
import org.apache.storm.generated.SupervisorPageInfo;
import org.apache.storm.generated.SupervisorWorkerHeartbeat;
import org.apache.storm.generated.SupervisorWorkerHeartbeats;
import org.apache.storm.generated.TopologyHistoryInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.WorkerMetrics;

/** The Nimbus calls that Gale cannot answer. Each says so, rather than invent a reply. */
abstract class UnsupportedCalls implements Nimbus.Iface {

  private static UnsupportedOperationException unsupported(String call) {
    return new UnsupportedOperationException("Gale does not support the Nimbus call " + call + ".");
  }

  /** StormSubmitter calls this for each key of the blob store map, before it submits. */
  @Override
  public ReadableBlobMeta getBlobMeta(String key) {
    throw new UnsupportedOperationException(
        unsupported("getBlobMeta").getMessage() + " " + Admission.NO_BLOBS);
  }

  @Override
  public void rebalance(String name, RebalanceOptions options) {
    throw unsupported("rebalance");
  }

  @Override
  public void setLogConfig(String id, LogConfig config) {
    throw unsupported("setLogConfig");
  }

  @Override
  public LogConfig getLogConfig(String id) {
    throw unsupported("getLogConfig");
  }

  @Override
  public void debug(String name, String component, boolean enable, double samplingPercentage) {
    throw unsupported("debug");
  }

  @Override
  public void setWorkerProfiler(String id, ProfileRequest request) {
    throw unsupported("setWorkerProfiler");
  }

  @Override
  public List<ProfileRequest> getComponentPendingProfileActions(
      String id, String component, ProfileAction action) {
    throw unsupported("getComponentPendingProfileActions");
  }

  @Override
  public String beginCreateBlob(String key, SettableBlobMeta meta) {
    throw unsupported("beginCreateBlob");
  }

  @Override
  public String beginUpdateBlob(String key) {
    throw unsupported("beginUpdateBlob");
  }

  @Override
  public void uploadBlobChunk(String session, ByteBuffer chunk) {
    throw unsupported("uploadBlobChunk");
  }

  @Override
  public void finishBlobUpload(String session) {
    throw unsupported("finishBlobUpload");
  }

  @Override
  public void cancelBlobUpload(String session) {
    throw unsupported("cancelBlobUpload");
  }

  @Override
  public void setBlobMeta(String key, SettableBlobMeta meta) {
    throw unsupported("setBlobMeta");
  }

  @Override
  public BeginDownloadResult beginBlobDownload(String key) {
    throw unsupported("beginBlobDownload");
  }

  @Override
  public ByteBuffer downloadBlobChunk(String session) {
    throw unsupported("downloadBlobChunk");
  }

  @Override
  public void deleteBlob(String key) {
    throw unsupported("deleteBlob");
  }

  @Override
  public ListBlobsResult listBlobs(String session) {
    throw unsupported("listBlobs");
  }

  @Override
  public int getBlobReplication(String key) {
    throw unsupported("getBlobReplication");
  }

  @Override
  public int updateBlobReplication(String key, int replication) {
    throw unsupported("updateBlobReplication");
  }

  @Override
  public boolean isRemoteBlobExists(String key) {
    throw unsupported("isRemoteBlobExists");
  }

  @Override
  public void createStateInZookeeper(String key) {
    throw unsupported("createStateInZookeeper");
  }

  @Override
  public ByteBuffer downloadChunk(String id) {
    throw unsupported("downloadChunk");
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(String id, String window, boolean includeSystem) {
    throw unsupported("getTopologyPageInfo");
  }

  @Override
  public SupervisorPageInfo getSupervisorPageInfo(String id, String host, boolean includeSystem) {
    throw unsupported("getSupervisorPageInfo");
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, String window, boolean includeSystem) {
    throw unsupported("getComponentPageInfo");
  }

  @Override
  public TopologyHistoryInfo getTopologyHistory(String user) {
    throw unsupported("getTopologyHistory");
  }

  @Override
  public List<OwnerResourceSummary> getOwnerResourceSummaries(String owner) {
    throw unsupported("getOwnerResourceSummaries");
  }

  @Override
  public SupervisorAssignments getSupervisorAssignments(String node) {
    throw unsupported("getSupervisorAssignments");
  }

  @Override
  public void sendSupervisorWorkerHeartbeats(SupervisorWorkerHeartbeats heartbeats) {
    throw unsupported("sendSupervisorWorkerHeartbeats");
  }

  @Override
  public void sendSupervisorWorkerHeartbeat(SupervisorWorkerHeartbeat heartbeat) {
    throw unsupported("sendSupervisorWorkerHeartbeat");
  }

  @Override
  public void processWorkerMetrics(WorkerMetrics metrics) {
    throw unsupported("processWorkerMetrics");
  }
}
