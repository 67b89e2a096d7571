package dev.gale.flink.control;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.flink.ship.FlinkStorage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a deployment to Flink. It travels in the job, which so describes itself.
 *
 * @param id new for each job, also when a rebalance keeps the topology's id
 * @param flinkOptions the user's, for the job
 * @param storageRoot the cluster's storage, if the JobManager and TaskManagers can reach it
 */
public record Launch(
    String id,
    Deployment deployment,
    Instant submittedAt,
    Map<String, String> flinkOptions,
    @Nullable String storageRoot)
    implements CoordinationResponse {

  public static Launch of(
      Deployment deployment, Map<String, String> flinkOptions, @Nullable String storageRoot) {
    String id = UUID.randomUUID().toString();
    return new Launch(id, deployment, Instant.now(), Map.copyOf(flinkOptions), storageRoot);
  }

  public Optional<Storage> storage() {
    return Optional.ofNullable(storageRoot).map(FlinkStorage::new);
  }

  /** This job's folder in the storage, which can go once the job has ended. */
  public String folder() {
    return "jobs/" + id;
  }

  /** Keeps the control state for the next JobManager. */
  void storeControl(byte[] control) throws IOException {
    Optional<Storage> storage = storage();
    if (storage.isPresent()) {
      storage.get().write(controlFile(), new ByteArrayInputStream(control));
    }
  }

  byte[] latestControl() throws IOException {
    Optional<Storage> storage = storage();
    if (storage.isEmpty()) {
      return deployment.control();
    }
    try (InputStream stored = storage.get().read(controlFile())) {
      return stored.readAllBytes();
    } catch (FileNotFoundException neverChanged) {
      return deployment.control();
    }
  }

  private String controlFile() {
    return folder() + "/control";
  }
}
