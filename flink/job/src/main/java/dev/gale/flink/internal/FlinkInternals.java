package dev.gale.flink.internal;

import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.highavailability.nonha.standalone.StandaloneClientHAServices;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.runtime.net.SSLUtils;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Single calls for which Flink has no public API. An upgrade of Flink must check each. */
public final class FlinkInternals {
  private FlinkInternals() {}

  /** With its patch number. */
  public static String version() {
    return EnvironmentInformation.getVersion();
  }

  /** The cluster's folder for high availability, if it has that. */
  public static Optional<String> recoveryRoot(Configuration cluster) {
    return HighAvailabilityMode.isHighAvailabilityModeActivated(cluster)
        ? Optional.of(
            HighAvailabilityServicesUtils.getClusterHighAvailableStoragePath(cluster).toString())
        : Optional.empty();
  }

  /** Whether the JobManager took the job, and then could not build it or read its checkpoint. */
  public static boolean isFailureToSetUpJob(Throwable error) {
    return ExceptionUtils.findThrowable(error, JobInitializationException.class).isPresent();
  }

  /** Throws if the TLS options are at fault. */
  public static @Nullable SSLContext restClientTls(Configuration config) throws Exception {
    return SSLUtils.createRestSSLContext(config, /* clientMode= */ true);
  }

  /** The client keeps to {@code origin}, even if the options describe high availability. */
  public static RestClusterClient<String> restClientAt(String origin, Configuration config)
      throws Exception {
    return new RestClusterClient<>(
        config, origin, (unused, onError) -> new StandaloneClientHAServices(origin));
  }
}
