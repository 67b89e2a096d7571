package dev.gale.application.container;

import dev.gale.flink.control.Launch;
import java.time.Duration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.ResourceManagerOptions;

/** The defaults with which a new JobManager finds the job, and takes over its workers. */
public final class Takeover {
  private Takeover() {}

  /** For any kind of high availability. */
  public static Configuration defaults(Launch launch, Configuration user) {
    Configuration defaults = new Configuration();
    if (!user.contains(HighAvailabilityOptions.HA_STORAGE_PATH)) {
      defaults.set(
          HighAvailabilityOptions.HA_STORAGE_PATH,
          launch.storageRoot() + "/" + launch.folder() + "/recovery");
    }
    // A refused heartbeat marks a process as dead. A silent one has 30 s after the last, as on
    // Storm.
    defaults.set(HeartbeatManagerOptions.HEARTBEAT_RPC_FAILURE_THRESHOLD, 1);
    defaults.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofSeconds(40));
    // Or a new JobManager asks for new containers before the old ones have found it.
    defaults.set(
        ResourceManagerOptions.RESOURCE_MANAGER_PREVIOUS_WORKER_RECOVERY_TIMEOUT,
        Duration.ofSeconds(10));
    // For a container that never starts. Unless set, it is the hour that workers wait for a
    // JobManager.
    defaults.set(ResourceManagerOptions.TASK_MANAGER_REGISTRATION_TIMEOUT, Duration.ofMinutes(5));
    return defaults;
  }
}
