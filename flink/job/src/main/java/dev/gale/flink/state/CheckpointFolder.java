package dev.gale.flink.state;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.Restore;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

  /** Flink ends a job whose checkpoint it cannot read, so this tries that first. */
  public Optional<String> readableLatestOf(JobID job) {
    Optional<String> latest = latestOf(job);
    if (latest.isPresent()) {
      try (InputStream metadata = new FlinkStorage(latest.get()).read(SavedFiles.METADATA)) {
        metadata.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw new ClusterException("Cannot read the checkpoint " + latest.get() + ": " + e, e);
      }
    }
    return latest;
  }

  /** Where one job's checkpoints are. */
  String folderOf(JobID job) {
    return uri + "/" + job.toHexString();
  }

  /** See {@link SavedStates#leftIn}. */
  static Optional<SavedStates.Left> leftIn(String jobFolder) {
    Path job = new Path(jobFolder);
    CheckpointFolder all = new CheckpointFolder(job.getParent().toString());
    // Flink makes a job's folder before its first checkpoint.
    if (all.jobs().noneMatch(entry -> entry.getPath().getName().equals(job.getName()))) {
      return Optional.empty();
    }
    Optional<FileStatus> own = metadataOf(job);
    Optional<FileStatus> newer =
        own.flatMap(
            last ->
                all.newest().filter(any -> any.getModificationTime() > last.getModificationTime()));
    return Optional.of(
        new SavedStates.Left(
            own.map(CheckpointFolder::pathOf), newer.map(CheckpointFolder::pathOf)));
  }

  Optional<String> latest() {
    return newest().map(CheckpointFolder::pathOf);
  }

  private Optional<FileStatus> newest() {
    return jobs()
        .flatMap(job -> metadataOf(job.getPath()).stream())
        .max(Comparator.comparingLong(FileStatus::getModificationTime));
  }

  /** Keeps the last few jobs and handovers, and those that a job which has just started needs. */
  public void tidy(JobID running, @Nullable Restore restore) {
    Predicate<FileStatus> isSpare =
        entry -> {
          String name = entry.getPath().getName();
          return !name.equals(running.toHexString())
              && (restore == null || !restore.path().contains(name));
        };
    deleteOldest(jobs().filter(isSpare), CheckpointFolder::metadataOf);
    deleteOldest(list(new Path(handovers())).filter(isSpare), CheckpointFolder::metadataIn);
  }

  /**
   * By their metadata, as an object store's folders have no times. One that was never completed so
   * pushes out none that was.
   */
  private static void deleteOldest(
      Stream<FileStatus> folders, Function<Path, Optional<FileStatus>> metadata) {
    Map<Path, Long> savedAt = new HashMap<>();
    for (Path folder : folders.map(FileStatus::getPath).toList()) {
      savedAt.put(folder, metadata.apply(folder).map(FileStatus::getModificationTime).orElse(0L));
    }
    List<Path> oldOnes =
        savedAt.entrySet().stream()
            .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
            .skip(KEPT)
            .map(Map.Entry::getKey)
            .toList();
    for (Path old : oldOnes) {
      try {
        FlinkStorage.filesOf(old).delete(old, true);
      } catch (IOException e) {
        LOG.warn("Cannot delete {}", old, e);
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
        .flatMap(folder -> metadataIn(folder).stream())
        .findFirst();
  }

  private static Optional<FileStatus> metadataIn(Path saved) {
    return list(saved)
        .filter(file -> file.getPath().getName().equals(SavedFiles.METADATA))
        .findFirst();
  }

  private static String pathOf(FileStatus metadata) {
    return metadata.getPath().getParent().toString();
  }

  private static Stream<FileStatus> list(Path folder) {
    try {
      return FlinkStorage.entriesOf(folder).stream();
    } catch (UnsupportedFileSystemSchemeException notToBeSeen) {
      return Stream.empty();
    } catch (IOException e) {
      throw new ClusterException("Cannot read the checkpoints in " + folder + ": " + e, e);
    }
  }
}
