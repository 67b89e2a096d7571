package dev.gale.flink.state;

import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.StateStore;
import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;

/** The Flink options of a job whose topology follows its checkpoints. */
public final class CheckpointOptions {
  /** A cut waits for every queue to be worked off, and starting again would not shorten that. */
  private static final Duration TIMEOUT = Duration.ofDays(1);

  private CheckpointOptions() {}

  /** The user's options beat these. */
  public static Configuration defaults(Checkpointing wanted) {
    Configuration options = rocksDbDefaults();
    options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, wanted.interval());
    options.set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, TIMEOUT);
    // Acks wait for the next one, so a failed checkpoint loses nothing.
    options.set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE);
    return options;
  }

  private static Configuration rocksDbDefaults() {
    Configuration options = new Configuration();
    options.set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    // A share of managed memory would be next to nothing where a TaskManager has many slots.
    options.setString("state.backend.rocksdb.memory.fixed-per-slot", "128mb");
    options.setString("state.backend.rocksdb.use-bloom-filter", "true");
    // A whole file's filter outgrows a shard of the block cache, and is then read for every key.
    options.setString("state.backend.rocksdb.memory.partitioned-index-filters", "true");
    options.setString("state.backend.rocksdb.timer-service.factory", "HEAP");
    return options;
  }

  /** These beat the user's and the cluster's. */
  public static Configuration required(Checkpointing wanted, CheckpointFolder folder) {
    Configuration options = new Configuration();
    options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.uri());
    options.set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem");
    options.set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, true);
    options.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    // A resubmit takes a job that left no checkpoint for one that acked nothing.
    options.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    options.set(StateBackendOptions.STATE_BACKEND, "rocksdb");
    // Otherwise Flink would delete the savepoint that a failed upgrade goes back to.
    options.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
    options.set(PipelineOptions.MAX_PARALLELISM, StateStore.KEY_GROUPS);
    if (wanted.restore() != null) {
      options.set(StateRecoveryOptions.SAVEPOINT_PATH, wanted.restore().path());
      // Nimbus has checked that the user dropped whatever it holds.
      options.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, !wanted.hasState());
    }
    return options;
  }
}
