package dev.gale.flink.state;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.Notes;
import dev.gale.flink.rest.Causes;
import dev.gale.flink.storage.FlinkStorage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Where a cluster's topologies keep checkpoints, each in a {@link CheckpointFolder}.
 *
 * @param uri null if only the cluster knows, or nobody
 * @param savepoints Flink's option for them, if it is set
 */
public record CheckpointRoot(@Nullable String uri, @Nullable String savepoints)
    implements SavedStates {
  /** The user's Flink option, or else a folder in the storage. */
  public static CheckpointRoot of(Map<String, String> flinkOptions, @Nullable String storageRoot) {
    Configuration options = Configuration.fromMap(flinkOptions);
    return new CheckpointRoot(
        options
            .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
            .orElse(storageRoot == null ? null : FlinkStorage.asUri(storageRoot) + "/checkpoints"),
        options.get(CheckpointingOptions.SAVEPOINT_DIRECTORY));
  }

  /** The options, with a root in {@code $GALE_DIR} unless they name one. */
  public static Map<String, String> under(Path galeDir, Map<String, String> flinkOptions) {
    Map<String, String> options = new HashMap<>(flinkOptions);
    options.put(
        CheckpointingOptions.CHECKPOINTS_DIRECTORY.key(),
        Objects.requireNonNull(
            of(flinkOptions, FlinkStorage.local(galeDir.normalize()).root()).uri()));
    return options;
  }

  Optional<CheckpointFolder> folder(String name) {
    return Optional.ofNullable(uri).map(root -> new CheckpointFolder(root + "/" + name));
  }

  @Override
  public CheckpointRoot asSetBy(Map<String, String> flinkOptions) {
    CheckpointRoot named = of(flinkOptions, null);
    return new CheckpointRoot(
        named.uri == null ? uri : named.uri,
        named.savepoints == null ? savepoints : named.savepoints);
  }

  @Override
  public boolean holds(String path) {
    String named = new org.apache.flink.core.fs.Path(path) + "/";
    return !named.contains("/../")
        && Stream.of(uri, savepoints)
            .filter(Objects::nonNull)
            .flatMap(CheckpointRoot::spellingsOf)
            .anyMatch(folder -> named.startsWith(folder + "/"));
  }

  /** Flink answers with paths that have the scheme and host of their file system. */
  private static Stream<Object> spellingsOf(String folder) {
    var given = new org.apache.flink.core.fs.Path(folder);
    try {
      return Stream.of(given, given.makeQualified(FlinkStorage.filesOf(given)));
    } catch (IOException onlyTheClusterCanReachIt) {
      return Stream.of(given);
    }
  }

  @Override
  public boolean isVisible() {
    try {
      if (uri != null) {
        FlinkStorage.filesOf(new org.apache.flink.core.fs.Path(uri));
      }
      return true;
    } catch (IOException onlyTheClusterCanReachIt) {
      return false;
    }
  }

  @Override
  public Optional<String> latestIn(String folder) {
    return folder(folder).flatMap(CheckpointFolder::latest);
  }

  @Override
  public Optional<Left> leftIn(String jobFolder) {
    return CheckpointFolder.leftIn(jobFolder);
  }

  @Override
  public Notes notesOf(String path) {
    try {
      return SavedFiles.manifestOf(path).notes();
    } catch (IOException | RuntimeException e) {
      throw new ClusterException("Cannot read " + path + ": " + Causes.rootOf(e) + ".", e);
    }
  }

  @Override
  public String layoutOf(String path) {
    try {
      return SavedFiles.checkedManifestOf(path).layout();
    } catch (FileNotFoundException e) {
      throw new ClusterException(
          "There is no savepoint or checkpoint at "
              + path
              + ". Name the folder that holds its _metadata file, by a path that both the client and Flink can read.",
          e);
    } catch (IOException | RuntimeException e) {
      throw new ClusterException("Cannot start from " + path + ": " + Causes.rootOf(e) + ".", e);
    }
  }
}
