package dev.gale.flink.control;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a deployment to Flink. It travels in the job, which so describes itself.
 *
 * @param id new for each job, also when a rebalance keeps the topology's id
 * @param flinkOptions the user's, for the job
 * @param storageRoot the cluster's storage, if the JobManager and TaskManagers can reach it
 * @param recoveryRoot the cluster's folder for high availability, if it has one
 */
public record Launch(
    String id,
    Deployment deployment,
    Instant submittedAt,
    Map<String, String> flinkOptions,
    @Nullable String storageRoot,
    @Nullable String recoveryRoot)
    implements Messages.Response {

  public static Launch of(
      Deployment deployment, Map<String, String> flinkOptions, @Nullable String storageRoot) {
    String id = new JobID().toHexString();
    return new Launch(id, deployment, Instant.now(), Map.copyOf(flinkOptions), storageRoot, null);
  }

  public Launch withRecoveryRoot(String root) {
    return new Launch(id, deployment, submittedAt, flinkOptions, storageRoot, root);
  }

  public Optional<Storage> storage() {
    return Optional.ofNullable(storageRoot).map(FlinkStorage::new);
  }

  /** This job's folder in the storage, which can go once the job has ended. */
  public String folder() {
    return folderOf(id);
  }

  public static String folderOf(String id) {
    return "jobs/" + id;
  }

  /** The control state as the storage has it, for when the JobManager cannot be asked. */
  public byte[] latestControl() throws IOException {
    return ControlFile.inStorageOf(this).read().orElse(deployment.control());
  }
}
