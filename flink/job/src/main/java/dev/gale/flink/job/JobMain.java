package dev.gale.flink.job;

import dev.gale.flink.control.Launch;
import dev.gale.flink.internal.FlinkInternals;
import dev.gale.flink.ship.JobJar;
import dev.gale.flink.state.CheckpointFolder;
import dev.gale.flink.storage.StorageRetry;
import dev.gale.flink.task.WorkerOptions;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.LoggerFactory;

/** The main of a job jar. Flink runs it in the JobManager. It runs none of the user's code. */
public final class JobMain {
  /** The application has nothing else to do, and would not come back if this gave up. */
  private static final Duration STORAGE_OUTAGE = Duration.ofDays(365);

  private JobMain() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    Launch launch = JobJar.readLaunch(JobMain.class.getClassLoader());
    Configuration cluster = Configuration.fromMap(flink.getConfiguration().toMap());
    launch = FlinkInternals.recoveryRoot(cluster).map(launch::withRecoveryRoot).orElse(launch);
    JobTranslator.translate(launch, flink);
    boolean resumes = resumeOwnCheckpoint(launch, cluster.get(WorkerOptions.PLACE), flink);
    try {
      flink.executeAsync();
    } catch (Exception e) {
      if (resumes && FlinkInternals.isFailureToSetUpJob(e)) {
        giveWayToTheNextJobManager(e);
      }
      throw e;
    }
  }

  /**
   * Flink reads a checkpoint once, and takes no second job of the same id. If this main threw, the
   * application would end for good, while a JobManager that dies is replaced.
   */
  private static void giveWayToTheNextJobManager(Exception cause) {
    LoggerFactory.getLogger(JobMain.class)
        .error("Cannot resume from the last checkpoint. The next JobManager tries again.", cause);
    Runtime.getRuntime().halt(1);
  }

  /**
   * Without high availability, the JobManager that YARN or Kubernetes starts next knows of none.
   * Returns whether there is one.
   */
  static boolean resumeOwnCheckpoint(Launch launch, Place place, StreamExecutionEnvironment flink)
      throws IOException {
    if (place == Place.MACHINE) {
      return false;
    }
    JobID job = JobID.fromHexString(launch.id());
    Optional<String> latest =
        StorageRetry.within(
            STORAGE_OUTAGE,
            "the checkpoints of " + launch.deployment().name(),
            () -> CheckpointFolder.of(launch).flatMap(folder -> folder.readableLatestOf(job)));
    latest.ifPresent(
        path ->
            flink.configure(new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, path)));
    return latest.isPresent();
  }
}
