package dev.gale.bridge.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Notes;
import java.util.Map;
import java.util.Optional;

/** A cluster's checkpoints and savepoints. A call that fails throws a ClusterException. */
public interface SavedStates {
  /** For a cluster that keeps none. */
  SavedStates NONE =
      new SavedStates() {
        @Override
        public String layoutOf(String path) {
          throw new ClusterException("This target cannot start from " + path + ".", null);
        }

        @Override
        public Optional<String> latestIn(String folder) {
          return Optional.empty();
        }
      };

  /** The {@link Checkpointing#layout} of the job that wrote it. */
  String layoutOf(String path);

  /** What its executors noted in it. */
  default Notes notesOf(String path) {
    return Notes.NONE;
  }

  /** For a job with these Flink options, which may name another directory. */
  default SavedStates asSetBy(Map<String, String> flinkOptions) {
    return this;
  }

  /** Whether the path is in the cluster's folder for checkpoints, or in that for savepoints. */
  default boolean holds(String path) {
    return false;
  }

  /** False if only Flink can read the folder for checkpoints. */
  default boolean isVisible() {
    return true;
  }

  /** The newest checkpoint that a topology has left, if this process can see it. */
  Optional<String> latestIn(String folder);

  /**
   * What a job has left.
   *
   * @param checkpoint its last, if it completed one
   * @param newer a later one, which another job of the same name wrote
   */
  record Left(Optional<String> checkpoint, Optional<String> newer) {}

  /** Takes a {@link Job#checkpointFolder}. Empty if that is gone, or this process cannot see it. */
  default Optional<Left> leftIn(String jobFolder) {
    return Optional.empty();
  }
}
