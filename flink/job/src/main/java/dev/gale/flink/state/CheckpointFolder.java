package dev.gale.flink.state;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.state.Restore;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that the jobs of one topology name have saved.
 *
 * <pre>
 * JOB-ID/chk-N   a job's last checkpoint, which outlives it
 * handovers/     the savepoints of rebalances and upgrades
 * savepoints/    the user's, which Gale never deletes
 * </pre>
 */
public record CheckpointFolder(String uri) {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointFolder.class);
  private static final String CHECKPOINT = "chk-";
  private static final int KEPT = 2;

  /** Empty for a topology that takes no checkpoints. */
  public static Optional<CheckpointFolder> of(Launch launch) {
    return Optional.ofNullable(launch.deployment().checkpointing())
        .flatMap(
            wanted ->
                CheckpointRoot.of(launch.flinkOptions(), launch.storageRoot())
                    .folder(wanted.folder()));
  }

  public String savepoints() {
    return uri + "/savepoints";
  }

  public String handovers() {
    return uri + "/handovers";
  }

  public Optional<String> latestOf(JobID job) {
    return metadataOf(new Path(uri, job.toHexString())).map(CheckpointFolder::pathOf);
  }

  Optional<String> latest() {
    return jobs()
        .flatMap(job -> metadataOf(job.getPath()).stream())
        .max(Comparator.comparingLong(FileStatus::getModificationTime))
        .map(CheckpointFolder::pathOf);
  }

  /** Keeps the last few jobs and handovers, and those that a job which has just started needs. */
  public void tidy(JobID running, @Nullable Restore restore) {
    Predicate<FileStatus> isSpare =
        entry -> {
          String name = entry.getPath().getName();
          return !name.equals(running.toHexString())
              && (restore == null || !restore.path().contains(name));
        };
    // A job that never completed a checkpoint must not push out one that did.
    Comparator<FileStatus> byLastCheckpoint =
        Comparator.comparingLong(
            job -> metadataOf(job.getPath()).map(FileStatus::getModificationTime).orElse(0L));
    deleteOldest(jobs().filter(isSpare), byLastCheckpoint);
    deleteOldest(
        list(new Path(handovers())).filter(isSpare),
        Comparator.comparingLong(FileStatus::getModificationTime));
  }

  private static void deleteOldest(Stream<FileStatus> entries, Comparator<FileStatus> byAge) {
    for (FileStatus old : entries.sorted(byAge.reversed()).skip(KEPT).toList()) {
      try {
        FlinkStorage.filesOf(old.getPath()).delete(old.getPath(), true);
      } catch (IOException e) {
        LOG.warn("Cannot delete {}", old.getPath(), e);
      }
    }
  }

  private Stream<FileStatus> jobs() {
    return list(new Path(uri)).filter(entry -> entry.getPath().getName().matches("[0-9a-f]{32}"));
  }

  /** Flink writes this file last, and all at once. */
  private static Optional<FileStatus> metadataOf(Path job) {
    return list(job)
        .map(FileStatus::getPath)
        .filter(folder -> folder.getName().matches(CHECKPOINT + "\\d{1,18}"))
        .sorted(
            Comparator.comparingLong(
                folder -> -Long.parseLong(folder.getName().substring(CHECKPOINT.length()))))
        .flatMap(CheckpointFolder::list)
        .filter(file -> file.getPath().getName().equals(SavedFiles.METADATA))
        .findFirst();
  }

  private static String pathOf(FileStatus metadata) {
    return metadata.getPath().getParent().toString();
  }

  private static Stream<FileStatus> list(Path folder) {
    try {
      return Stream.ofNullable(FlinkStorage.filesOf(folder).listStatus(folder))
          .flatMap(Arrays::stream);
    } catch (FileNotFoundException | UnsupportedFileSystemSchemeException notToBeSeen) {
      return Stream.empty();
    } catch (IOException e) {
      throw new ClusterException("Cannot read the checkpoints in " + folder + ": " + e, e);
    }
  }
}
