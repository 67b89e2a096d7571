package dev.gale.flink.control;

import dev.gale.bridge.Storage;
import dev.gale.flink.storage.FlinkStorage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's control state for the next JobManager.
 *
 * @param storage none on a cluster whose jobs end with their JobManager
 */
public record ControlFile(@Nullable Storage storage, String path) {
  private static final String NAME = "/gale-control.v1";

  public static ControlFile of(Launch launch, JobID job) {
    String recoveryRoot = launch.recoveryRoot();
    // Flink keeps the job's jar in that folder, and deletes it when the job ends for good.
    return launch.storageRoot() == null && recoveryRoot != null
        ? new ControlFile(new FlinkStorage(recoveryRoot), "blob/job_" + job + NAME)
        : inStorageOf(launch);
  }

  static ControlFile inStorageOf(Launch launch) {
    return new ControlFile(launch.storage().orElse(null), launch.folder() + NAME);
  }

  public void write(byte[] control) throws IOException {
    if (storage != null) {
      storage.write(path, new ByteArrayInputStream(control));
    }
  }

  /** Empty if the control state has never been changed. */
  public Optional<byte[]> read() throws IOException {
    if (storage == null) {
      return Optional.empty();
    }
    try (InputStream stored = storage.read(path)) {
      return Optional.of(stored.readAllBytes());
    } catch (FileNotFoundException neverChanged) {
      return Optional.empty();
    }
  }
}
