package dev.gale.flink.job;

import dev.gale.flink.control.Launch;
import dev.gale.flink.ship.JobJar;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The main of a job jar. Flink runs it in the JobManager. It runs none of the user's code. */
public final class JobMain {
  private JobMain() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    Launch launch = JobJar.readLaunch(JobMain.class.getClassLoader());
    Configuration cluster = Configuration.fromMap(flink.getConfiguration().toMap());
    if (HighAvailabilityMode.isHighAvailabilityModeActivated(cluster)) {
      launch =
          launch.withRecoveryRoot(
              HighAvailabilityServicesUtils.getClusterHighAvailableStoragePath(cluster).toString());
    }
    JobTranslator.translate(launch, flink);
    flink.executeAsync();
  }
}
