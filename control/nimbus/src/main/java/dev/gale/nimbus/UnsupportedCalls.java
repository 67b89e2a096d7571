package dev.gale.nimbus;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.OwnerResourceSummary;
import org.apache.storm.generated.ProfileAction;
import org.apache.storm.generated.ProfileRequest;
import org.apache.storm.generated.SupervisorAssignments;
import org.apache.storm.generated.SupervisorPageInfo;
import org.apache.storm.generated.SupervisorWorkerHeartbeat;
import org.apache.storm.generated.SupervisorWorkerHeartbeats;
import org.apache.storm.generated.TopologyHistoryInfo;
import org.apache.storm.generated.WorkerMetrics;

/** The Nimbus calls that Gale cannot answer. Each says so, rather than invent a reply. */
public interface UnsupportedCalls extends Nimbus.Iface {
  String NO_SUPERVISORS = "Flink places the workers, and there are no supervisors";
  String NO_PROFILER = "use Flink's thread dumps, flame graphs and profiler";

  private static UnsupportedOperationException unsupported(String call, String why) {
    return new UnsupportedOperationException(
        "Gale does not support the Nimbus call " + call + ": " + why + ".");
  }

  @Override
  default void setWorkerProfiler(String id, ProfileRequest request) {
    throw unsupported("setWorkerProfiler", NO_PROFILER);
  }

  @Override
  default List<ProfileRequest> getComponentPendingProfileActions(
      String id, String component, ProfileAction action) {
    throw unsupported("getComponentPendingProfileActions", NO_PROFILER);
  }

  @Override
  default ByteBuffer downloadChunk(String id) {
    throw unsupported("downloadChunk", "jars are not handed out again");
  }

  @Override
  default SupervisorPageInfo getSupervisorPageInfo(String id, String host, boolean includeSystem) {
    throw unsupported("getSupervisorPageInfo", NO_SUPERVISORS);
  }

  @Override
  default TopologyHistoryInfo getTopologyHistory(String user) {
    throw unsupported("getTopologyHistory", "it keeps no record of topologies that have ended");
  }

  @Override
  default List<OwnerResourceSummary> getOwnerResourceSummaries(String owner) {
    throw unsupported("getOwnerResourceSummaries", "it keeps no account of resources by owner");
  }

  @Override
  default SupervisorAssignments getSupervisorAssignments(String node) {
    throw unsupported("getSupervisorAssignments", NO_SUPERVISORS);
  }

  @Override
  default void sendSupervisorWorkerHeartbeats(SupervisorWorkerHeartbeats heartbeats) {
    throw unsupported("sendSupervisorWorkerHeartbeats", NO_SUPERVISORS);
  }

  @Override
  default void sendSupervisorWorkerHeartbeat(SupervisorWorkerHeartbeat heartbeat) {
    throw unsupported("sendSupervisorWorkerHeartbeat", NO_SUPERVISORS);
  }

  @Override
  default void processWorkerMetrics(WorkerMetrics metrics) {
    throw unsupported("processWorkerMetrics", "it has no metrics store");
  }
}
