package dev.gale.datastream;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.utils.Utils;

/** Flink programs for tests, each on a cluster of its own on loopback. */
final class Jobs {
  static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("deadline.secs", 180));
  static final String DEFAULT = Utils.DEFAULT_STREAM_ID;

  private Jobs() {}

  static Configuration options() {
    Configuration options = new Configuration();
    List.of(JobManagerOptions.BIND_HOST, RestOptions.BIND_ADDRESS, TaskManagerOptions.BIND_HOST)
        .forEach(address -> options.set(address, "127.0.0.1"));
    options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    return options;
  }

  /** With frequent checkpoints, and as many restarts as a {@link Witness} causes. */
  static Configuration recovering(Path folder) {
    return options()
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(100))
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString())
        .set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Witness.CRASHES)
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
  }

  static StreamExecutionEnvironment program(Configuration options) {
    return StreamExecutionEnvironment.createLocalEnvironment(2, options);
  }

  /** Shows why the job failed, if it does so first. */
  static void awaitIn(JobClient job, BooleanSupplier condition) {
    var result = job.getJobExecutionResult();
    await().atMost(DEADLINE).until(() -> result.isDone() || condition.getAsBoolean());
    if (result.isDone()) {
      result.join();
    }
  }

  static void awaitEnd(JobClient job) throws Exception {
    job.getJobExecutionResult().get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
  }

  static String stop(JobClient job, boolean drain, Path folder) throws Exception {
    var result = job.getJobExecutionResult();
    String savepoint =
        job.stopWithSavepoint(drain, folder.toUri().toString(), SavepointFormatType.CANONICAL)
            .get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
    result.get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
    return savepoint;
  }
}
