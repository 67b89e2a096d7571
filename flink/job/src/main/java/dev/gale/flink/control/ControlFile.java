package dev.gale.flink.control;

import dev.gale.bridge.Storage;
import dev.gale.flink.storage.FlinkStorage;
import dev.gale.flink.storage.StorageRetry;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's control state for the next JobManager.
 *
 * @param storage none on a cluster whose jobs end with their JobManager
 */
public record ControlFile(@Nullable Storage storage, String path) {
  private static final String NAME = "/gale-control.v1";

  /** Past this the JobManager fails, and the next one tries. */
  private static final Duration OUTAGE = Duration.ofMinutes(1);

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

  /** For a new JobManager, which waits out an error of the storage. See {@link #read}. */
  public Optional<byte[]> recover(Consumer<String> trouble) throws IOException {
    Optional<byte[]> stored = StorageRetry.within(OUTAGE, path, this::readAsItIs);
    if (stored.filter(ControlFile::isDamaged).isPresent()) {
      trouble.accept(
          "The stored file %s is damaged, so the topology has lost its activation, credentials and log levels. Set them again."
              .formatted(path));
      return Optional.empty();
    }
    return stored;
  }

  /** Empty if the control state has never been changed, or its file is damaged. */
  Optional<byte[]> read() throws IOException {
    return readAsItIs().filter(stored -> !isDamaged(stored));
  }

  /** A power cut leaves a file that was not synced empty, or filled with zeros. */
  private static boolean isDamaged(byte[] stored) {
    return stored.length == 0 || stored[0] == 0;
  }

  private Optional<byte[]> readAsItIs() throws IOException {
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
