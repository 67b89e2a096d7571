package dev.gale.datastream.topology;

import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.plan.Plan;
import dev.gale.plan.StatePlan;
import java.util.Locale;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What a topology needs of the job that it is part of. */
public final class JobSettings {
  private static final String ROCKSDB = "rocksdb";

  private JobSettings() {}

  /** Sets what is needed and not set, and changes nothing else. */
  public static void complete(StreamExecutionEnvironment flink, Plan plan) {
    boolean hasState = !plan.state().managed().isEmpty();
    if (!flink.getCheckpointConfig().isCheckpointingEnabled()) {
      flink
          .getCheckpointConfig()
          .setCheckpointInterval(StatePlan.intervalOf(plan.submission().conf()).toMillis());
    }
    if (hasState
        && flink.getConfiguration().getOptional(StateBackendOptions.STATE_BACKEND).isEmpty()) {
      boolean isIncremental =
          flink
              .getConfiguration()
              .getOptional(CheckpointingOptions.INCREMENTAL_CHECKPOINTS)
              .orElse(true);
      flink.configure(
          new Configuration()
              .set(StateBackendOptions.STATE_BACKEND, ROCKSDB)
              .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, isIncremental));
    }
    check(flink.getConfiguration(), plan.name(), hasState);
  }

  static void check(ReadableConfig job, String name, boolean hasState) {
    if (job.get(CheckpointingOptions.ENABLE_UNALIGNED)) {
      throw TopologyWithOutputs.refusal(
          name,
          "Unaligned checkpoints would save tuples whose spouts are gone. Switch %s off."
              .formatted(CheckpointingOptions.ENABLE_UNALIGNED.key()));
    }
    String backend = job.get(StateBackendOptions.STATE_BACKEND);
    if (hasState && !backend.toLowerCase(Locale.ROOT).contains(ROCKSDB)) {
      throw TopologyWithOutputs.refusal(
          name,
          "Its stateful bolts need RocksDB, but %s is %s. Set it to %s."
              .formatted(StateBackendOptions.STATE_BACKEND.key(), backend, ROCKSDB));
    }
  }
}
