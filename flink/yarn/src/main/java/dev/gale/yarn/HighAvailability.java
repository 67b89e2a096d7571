package dev.gale.yarn;

import dev.gale.application.container.Takeover;
import dev.gale.flink.control.Launch;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.jspecify.annotations.Nullable;

/** On YARN, only a ZooKeeper can lead the workers to a new JobManager. */
final class HighAvailability {
  private HighAvailability() {}

  /** None if there is no ZooKeeper, or if the user has chosen a kind and so set it up. */
  static Configuration defaults(Launch launch, @Nullable String hadoopsZooKeeper) {
    Configuration user = Configuration.fromMap(launch.flinkOptions());
    String quorum = user.get(HighAvailabilityOptions.HA_ZOOKEEPER_QUORUM, hadoopsZooKeeper);
    if (quorum == null || user.contains(HighAvailabilityOptions.HA_MODE)) {
      return new Configuration();
    }
    Configuration defaults = Takeover.defaults(launch, user);
    defaults.set(HighAvailabilityOptions.HA_MODE, "zookeeper");
    defaults.set(HighAvailabilityOptions.HA_ZOOKEEPER_QUORUM, quorum);
    // The next JobManager waits this long for its predecessor's session to end.
    defaults.set(HighAvailabilityOptions.ZOOKEEPER_SESSION_TIMEOUT, Duration.ofSeconds(12));
    defaults.set(HighAvailabilityOptions.ZOOKEEPER_TOLERATE_SUSPENDED_CONNECTIONS, true);
    // Whoever can change what a JobManager recovers can run code in it.
    defaults.set(HighAvailabilityOptions.HA_ZOOKEEPER_ROOT, "/gale-" + launch.id());
    defaults.set(HighAvailabilityOptions.ZOOKEEPER_CLIENT_ACL, "creator");
    defaults.set(
        HighAvailabilityOptions.ZOOKEEPER_CLIENT_AUTHORIZATION,
        Map.of("digest", "gale:" + UUID.randomUUID()));
    return defaults;
  }
}
